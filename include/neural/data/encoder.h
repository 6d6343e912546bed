#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "neural/data/dataset.h"

namespace neural::data {

// One column of the rows that a model takes. In memory a row is one float a column: the number
// itself, ValueOf(text) in a text column, and NaN for a missing value in either.
struct InputColumn {
  static constexpr float kOtherText = -1;

  std::string name;  // Empty where columns go by position, as in an array.
  bool is_text = false;

  // A number becomes the feature (value - center) * scale, and a missing one 0.
  float center = 0;
  float scale = 1;

  // Each of these texts, in byte order, has a feature that is 1 for it and else 0.
  std::vector<std::string> categories;

  // Whether there is one more feature, which is 1 where the value is missing.
  bool marks_missing = false;

  // The index of `text` in `categories`, where TRUE stands for True or true, and likewise for
  // false, yes and no. Failing that, NaN if it spells a missing value, as "" and "NA" do, and else
  // kOtherText.
  float ValueOf(std::string_view text) const;

  bool operator==(const InputColumn&) const = default;
};

// Turns raw rows into the features of a network. These come in the order: all numbers, the marks
// of missing numbers, and then for each text column its categories and its mark.
class Encoder {
 public:
  // Throws Error unless the columns give a feature, names are all given and distinct or all
  // empty, and categories are in order.
  explicit Encoder(std::vector<InputColumn> columns);

  // For grey images: a raw row is the pixels, 0 to 255, row by row.
  Encoder(ImageShape shape, PixelScaling scaling);

  size_t inputs() const { return inputs_; }  // The values in a raw row.
  size_t features() const { return features_; }

  const std::vector<InputColumn>& columns() const { return columns_; }  // Empty for images.
  bool has_names() const { return !columns_.empty() && !columns_.front().name.empty(); }
  const std::optional<ImageShape>& image_shape() const { return image_shape_; }
  PixelScaling pixel_scaling() const { return pixel_scaling_; }

  // Sizes are not checked.
  void Encode(std::span<const float> row, std::span<float> features) const;

 private:
  std::vector<InputColumn> columns_;
  std::optional<ImageShape> image_shape_;
  PixelScaling pixel_scaling_;
  size_t inputs_ = 0;
  size_t features_ = 0;

  // What Encode reads of the numeric columns, packed so that its loop can be vectorised.
  std::vector<size_t> numeric_;
  std::vector<float> centers_;
  std::vector<float> scales_;
  std::vector<size_t> marked_numeric_;
  std::vector<size_t> text_;
};

}  // namespace neural::data
