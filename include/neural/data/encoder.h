#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "neural/data/dataset.h"

namespace neural::data {

// What a column's numbers count, in seconds.
enum class Times {
  kNone,
  kDates,       // Since 1970-01-01 00:00 UTC.
  kTimesOfDay,  // Since midnight.
};

// How a date such as 01/02/03 is read.
enum class DateOrder { kUnknown, kDayMonthYear, kMonthDayYear, kYearMonthDay };

// "dmy", "mdy" or "ymd", and "" for kUnknown. Parsing another name than those three throws Error.
std::string_view Name(DateOrder order);
DateOrder ParseDateOrder(std::string_view name);

// Something that comes round, such as the weekday. It has a feature for each of its steps, and a
// time sets the one of number floor((time + shift) / step_seconds) modulo steps.
struct Cycle {
  double step_seconds = 1;
  size_t steps = 1;
  double shift = 0;

  bool operator==(const Cycle&) const = default;
};

// One column of the rows that a model takes. In memory a row is one float a column: the number
// less the column's origin, ValueOf(text) in a text column, and NaN for a missing value in either.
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

  // It is 0 except for times, and for numbers that differ only past the digits of a float.
  double origin = 0;
  Times times = Times::kNone;
  DateOrder date_order = DateOrder::kUnknown;
  std::vector<Cycle> cycles;

  // Whether the number's feature z is replaced by 2 z / sqrt(1 + (z / 3)^2), which stays within 6.
  bool squashes = false;

  // Ascending values. Each two neighbours have a feature, a ramp, that climbs by 0.5 from the one
  // to the other and is level elsewhere. All ramps are 0 at knots[zero_knot], and where the value
  // is missing.
  std::vector<float> knots;
  size_t zero_knot = 0;

  // The range of the training values, without wild ones. It changes no answer.
  float lowest = -std::numeric_limits<float>::infinity();
  float highest = std::numeric_limits<float>::infinity();

  // The index of `text` in `categories`, where TRUE stands for True or true, and likewise for
  // false, yes and no. Failing that, NaN if it spells a missing value, as "" and "NA" do, and else
  // kOtherText.
  float ValueOf(std::string_view text) const;

  bool operator==(const InputColumn&) const = default;
};

// How rows looked in training, where they were pictures in an array and are read as columns.
struct ArrayForm {
  std::vector<size_t> sides;  // Those longer than 1.
  float lowest = 0;
  float highest = 0;
};

// Turns raw rows into the features of a network. These come in the order: all numbers, the marks
// of missing numbers, for each text column its categories and its mark, the cycles, and the ramps.
class Encoder {
 public:
  // Throws Error unless the columns give a feature, names are all given and distinct or all
  // empty, and categories and knots are in order.
  explicit Encoder(std::vector<InputColumn> columns);

  // For images: a raw row is the values, 0 to 255, as [height][width][channels].
  Encoder(ImageShape shape, PixelScaling scaling);

  size_t inputs() const { return inputs_; }  // The values in a raw row.
  size_t features() const { return features_; }

  const std::vector<InputColumn>& columns() const { return columns_; }  // Empty for images.
  bool has_names() const { return !columns_.empty() && !columns_.front().name.empty(); }
  const std::optional<ImageShape>& image_shape() const { return image_shape_; }
  PixelScaling pixel_scaling() const { return pixel_scaling_; }

  // It changes no feature: by it, readers refuse arrays of another shape or scale.
  const std::optional<ArrayForm>& array_form() const { return array_form_; }
  void set_array_form(ArrayForm form) { array_form_ = std::move(form); }

  // Sizes are not checked.
  void Encode(std::span<const float> row, std::span<float> features) const;

 private:
  std::vector<InputColumn> columns_;
  std::optional<ImageShape> image_shape_;
  PixelScaling pixel_scaling_;
  std::optional<ArrayForm> array_form_;
  size_t inputs_ = 0;
  size_t features_ = 0;

  // What Encode reads of the numeric columns, packed so that its loop can be vectorised.
  std::vector<size_t> numeric_;
  std::vector<float> centers_;
  std::vector<float> scales_;
  std::vector<size_t> marked_numeric_;
  std::vector<size_t> text_;
  std::vector<size_t> squashed_;  // Indices into `numeric_`.
  std::vector<size_t> cyclic_;
  std::vector<size_t> ramped_;
};

}  // namespace neural::data
