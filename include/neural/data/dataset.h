#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "neural/core/tensor.h"

namespace neural::data {

struct ImageShape {
  size_t height = 0;
  size_t width = 0;
  size_t channels = 1;  // The values of a pixel, which lie side by side: 3 for red, green and blue.

  // The largest size_t if there are more.
  size_t values() const;

  bool operator==(const ImageShape&) const = default;
};

// feature = pixel * scale + offset, in float32, rounded after each of the two operations.
struct PixelScaling {
  float scale = 1.0F / 255;
  float offset = 0;

  bool operator==(const PixelScaling&) const = default;
};

// Rows of features, each with the index of its class. The values never change, and copies and
// subsets share them, so a Dataset is cheap to pass around and safe to read from many threads.
class Dataset {
 public:
  // No rows.
  Dataset() = default;

  // Both throw Error unless there is a label in [0, classes) for each row and all values are
  // finite. Images stay one byte a value, row by row, and are scaled as they are read.
  Dataset(Tensor features, std::vector<int32_t> labels, size_t classes);
  Dataset(std::vector<uint8_t> pixels, ImageShape shape, std::vector<int32_t> labels,
          size_t classes);

  // Rows that are made as they are needed, such as a table's with its text columns spread out.
  // `write_row` fills all of `out` with finite values, and is called from many threads at once.
  using RowWriter = std::function<void(size_t row, std::span<float> out)>;
  Dataset(RowWriter write_row, size_t features, std::vector<int32_t> labels, size_t classes);

  size_t rows() const { return labels_.size(); }
  size_t features() const { return features_; }
  size_t classes() const { return classes_; }
  std::span<const int32_t> labels() const { return labels_; }

  // Empty unless the rows are images.
  const std::optional<ImageShape>& image_shape() const { return image_shape_; }
  std::span<const uint8_t> Pixels(size_t row) const;

  // Applies to images only.
  PixelScaling scaling() const { return scaling_; }
  Dataset WithScaling(PixelScaling scaling) const;

  // The same rows with other labels, which are checked as the constructors check them.
  Dataset WithLabels(std::vector<int32_t> labels, size_t classes) const;

  // The given rows, in the given order. Throws Error for a row that does not exist.
  Dataset Subset(std::span<const size_t> rows) const;

  // Writes a row's features() values. Neither the index nor the size is checked.
  void CopyRow(size_t row, std::span<float> out) const;

  // A hint that CopyRow will soon be called for this row of a Tensor.
  void Prefetch(size_t row) const;

 private:
  void AdoptLabels(std::vector<int32_t> labels, size_t rows);

  std::shared_ptr<const RowWriter> write_row_;
  MatrixView<const float> tensor_;  // The values that `write_row_` owns, if it has any.
  std::shared_ptr<const std::vector<uint8_t>> pixels_;
  std::vector<size_t> stored_rows_;  // Where each row is for `write_row_`, or in `pixels_`.
  std::vector<int32_t> labels_;
  size_t features_ = 0;
  size_t classes_ = 0;
  std::optional<ImageShape> image_shape_;
  PixelScaling scaling_;
};

// The scaling to train on these images with, and then to apply to all others. Images on a black
// ground go to 0..1, which keeps the zeros that the kernels skip. Others learn badly unless they
// are centred, and go to mean 0 and variance 1. Throws Error unless the rows are images.
PixelScaling ChoosePixelScaling(const Dataset& training_rows);

}  // namespace neural::data
