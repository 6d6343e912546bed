#include "neural/data/dataset.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "data/byte_image.h"
#include "neural/core/error.h"

namespace neural::data {
namespace {

void CheckFiniteFeatures(const Tensor& features) {
  const std::span<const float> values = features.values();
  const auto bad = std::ranges::find_if_not(values, [](float x) { return std::isfinite(x); });
  if (bad != values.end()) {
    const size_t index = bad - values.begin();
    throw Error(fmt::format("Feature {} of row {} is {}.", index % features.columns() + 1,
                            index / features.columns() + 1, std::isnan(*bad) ? "NaN" : "infinite"),
                "Replace it with a finite number, or leave the row out.");
  }
}

}  // namespace

size_t ImageShape::values() const {
  size_t count = 0;
  const bool overflows = __builtin_mul_overflow(height, width, &count) ||
                         __builtin_mul_overflow(count, channels, &count);
  return overflows ? std::numeric_limits<size_t>::max() : count;
}

Dataset::Dataset(Tensor features, std::vector<int32_t> labels, size_t classes)
    : features_(features.columns()), classes_(classes) {
  AdoptLabels(std::move(labels), features.rows());
  CheckFiniteFeatures(features);
  const auto values = std::make_shared<const Tensor>(std::move(features));
  tensor_ = values->view();
  write_row_ = std::make_shared<const RowWriter>([values](size_t row, std::span<float> out) {
    std::ranges::copy(values->view().Row(row), out.begin());
  });
}

Dataset::Dataset(RowWriter write_row, size_t features, std::vector<int32_t> labels, size_t classes)
    : write_row_(std::make_shared<const RowWriter>(std::move(write_row))),
      features_(features),
      classes_(classes) {
  const size_t rows = labels.size();
  AdoptLabels(std::move(labels), rows);
}

Dataset::Dataset(std::vector<uint8_t> pixels, ImageShape shape, std::vector<int32_t> labels,
                 size_t classes)
    : pixels_(std::make_shared<const std::vector<uint8_t>>(std::move(pixels))),
      features_(shape.values()),
      classes_(classes),
      image_shape_(shape) {
  if (features_ == 0 || features_ > pixels_->max_size() || pixels_->size() % features_ != 0) {
    throw Error(fmt::format("{} pixels are not a whole number of {} x {} images.", pixels_->size(),
                            shape.height, shape.width));
  }
  AdoptLabels(std::move(labels), pixels_->size() / features_);
}

void Dataset::AdoptLabels(std::vector<int32_t> labels, size_t rows) {
  if (labels.size() != rows) {
    throw Error(fmt::format("There are {} rows but {} labels.", rows, labels.size()),
                "Give one label for each row.");
  }
  for (size_t row = 0; row < rows; ++row) {
    if (labels[row] < 0 || std::cmp_greater_equal(labels[row], classes_)) {
      throw Error(fmt::format("Row {} has the label {}, but there are {} classes, counted from 0.",
                              row + 1, labels[row], classes_));
    }
  }
  labels_ = std::move(labels);
  stored_rows_.resize(rows);
  std::iota(stored_rows_.begin(), stored_rows_.end(), 0);
}

std::span<const uint8_t> Dataset::Pixels(size_t row) const {
  if (!pixels_) return {};
  return std::span(*pixels_).subspan(stored_rows_[row] * features_, features_);
}

Dataset Dataset::WithScaling(PixelScaling scaling) const {
  Dataset scaled = *this;
  scaled.scaling_ = scaling;
  return scaled;
}

Dataset Dataset::WithLabels(std::vector<int32_t> labels, size_t classes) const {
  Dataset labelled = *this;
  labelled.classes_ = classes;
  labelled.AdoptLabels(std::move(labels), rows());
  labelled.stored_rows_ = stored_rows_;
  return labelled;
}

Dataset Dataset::Subset(std::span<const size_t> rows) const {
  Dataset subset = *this;
  subset.stored_rows_ = std::vector<size_t>(rows.size());
  subset.labels_ = std::vector<int32_t>(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i] >= this->rows()) {
      throw Error(fmt::format("The index {} lies beyond the {} rows.", rows[i], this->rows()));
    }
    subset.stored_rows_[i] = stored_rows_[rows[i]];
    subset.labels_[i] = labels_[rows[i]];
  }
  return subset;
}

void Dataset::Prefetch(size_t row) const {
  if (tensor_.columns() == 0) return;
  const std::span<const float> values = tensor_.Row(stored_rows_[row]);
  __builtin_prefetch(&values.front());
  __builtin_prefetch(&values.back());
}

void Dataset::CopyRow(size_t row, std::span<float> out) const {
  if (pixels_) {
    kernels::ScalePixels(ByteImageOf(*this, row), out);
  } else {
    (*write_row_)(stored_rows_[row], out);
  }
}

PixelScaling ChoosePixelScaling(const Dataset& training_rows) {
  if (!training_rows.image_shape()) throw Error("Only images have a pixel scaling.");
  uint64_t zeros = 0;
  uint64_t sum = 0;
  uint64_t squares = 0;
  uint8_t brightest = 0;
  for (size_t row = 0; row < training_rows.rows(); ++row) {
    for (const uint8_t pixel : training_rows.Pixels(row)) {
      zeros += pixel == 0 ? 1 : 0;
      sum += pixel;
      squares += static_cast<uint16_t>(pixel * pixel);
      brightest = std::max(brightest, pixel);
    }
  }
  if (brightest == 0) return {};

  const auto count = static_cast<double>(training_rows.rows() * training_rows.features());
  const double mean = sum / count;
  // A light ground with strokes of pure black has zeros too, but is bright on the whole.
  const bool black_ground = zeros >= count / 3 && mean <= brightest / 2.0;
  if (black_ground) return {1.0F / brightest, 0};
  const double deviation = std::sqrt(std::max(squares / count - mean * mean, 1.0));
  return {static_cast<float>(1 / deviation), static_cast<float>(-mean / deviation)};
}

}  // namespace neural::data
