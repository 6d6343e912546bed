#include "neural/data/encoder.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <set>
#include <utility>

#include "core/missing.h"
#include "core/text.h"
#include "data/boolean_words.h"
#include "neural/core/error.h"

namespace neural::data {
namespace {

void CheckInputColumns(const std::vector<InputColumn>& columns) {
  std::set<std::string_view> names;
  for (const InputColumn& column : columns) {
    if (column.name.empty() != columns.front().name.empty()) {
      throw Error("Some columns have a name and some have none.");
    }
    if (!column.name.empty() && !names.insert(column.name).second) {
      throw Error("Two columns are named " + Quoted(column.name) + ".");
    }
    if (std::ranges::adjacent_find(column.categories, std::greater_equal()) !=
        column.categories.end()) {
      throw Error("The categories of " + Quoted(column.name) + " are not distinct and in order.");
    }
    if (!std::isfinite(column.center) || !std::isfinite(column.scale)) {
      throw Error("The scaling of " + Quoted(column.name) + " is not finite.");
    }
  }
}

}  // namespace

float InputColumn::ValueOf(std::string_view text) const {
  const auto found = std::lower_bound(categories.begin(), categories.end(), text);
  if (found != categories.end() && *found == text) {
    return static_cast<float>(found - categories.begin());
  }
  for (const auto& spellings : kBooleanWords) {
    if (std::ranges::find(spellings, text) == spellings.end()) continue;
    const auto known = std::ranges::find_first_of(categories, spellings);
    if (known != categories.end()) return static_cast<float>(known - categories.begin());
  }
  return IsMissing(text) ? std::numeric_limits<float>::quiet_NaN() : kOtherText;
}

Encoder::Encoder(std::vector<InputColumn> columns)
    : columns_(std::move(columns)), inputs_(columns_.size()) {
  CheckInputColumns(columns_);
  for (size_t index = 0; index < columns_.size(); ++index) {
    const InputColumn& column = columns_[index];
    features_ += (column.is_text ? column.categories.size() : 1) + (column.marks_missing ? 1 : 0);
    if (column.is_text) {
      text_.push_back(index);
      continue;
    }
    numeric_.push_back(index);
    centers_.push_back(column.center);
    scales_.push_back(column.scale);
    if (column.marks_missing) marked_numeric_.push_back(index);
  }
  if (features_ == 0) {
    throw Error("No column gives a feature to learn from.",
                "Beside the label, give a column of numbers, or of texts that repeat.");
  }
}

Encoder::Encoder(ImageShape shape, PixelScaling scaling)
    : image_shape_(shape), pixel_scaling_(scaling) {
  if (__builtin_mul_overflow(shape.height, shape.width, &inputs_) || inputs_ == 0) {
    throw Error("An image must have pixels, and fit in memory.");
  }
  features_ = inputs_;
}

void Encoder::Encode(std::span<const float> row, std::span<float> features) const {
  float* out = features.data();
  if (image_shape_) {
    const auto [scale, offset] = pixel_scaling_;
    for (const float pixel : row) *out++ = pixel * scale + offset;
    return;
  }
  for (size_t i = 0; i < numeric_.size(); ++i) {
    const float value = text_.empty() ? row[i] : row[numeric_[i]];
    const float standardized = (value - centers_[i]) * scales_[i];
    *out++ = std::isnan(value) ? 0 : standardized;
  }
  for (const size_t index : marked_numeric_) *out++ = std::isnan(row[index]) ? 1 : 0;
  std::fill(out, features.data() + features_, 0.0F);
  for (const size_t index : text_) {
    const float value = row[index];
    const size_t categories = columns_[index].categories.size();
    if (value >= 0 && value < static_cast<float>(categories)) out[static_cast<size_t>(value)] = 1;
    out += categories;
    if (columns_[index].marks_missing) *out++ = std::isnan(value) ? 1 : 0;
  }
}

}  // namespace neural::data
