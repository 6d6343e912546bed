#include "neural/data/encoder.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <set>
#include <utility>

#include "core/enum_names.h"
#include "core/missing.h"
#include "core/text.h"
#include "data/boolean_words.h"
#include "data/column_features.h"
#include "kernels/ramps.h"
#include "neural/core/error.h"

namespace neural::data {
namespace {

constexpr size_t kMostStepsInCycle = 1000;

void CheckKnotsAndCycles(const InputColumn& column) {
  const auto& knots = column.knots;
  const auto leaves_no_step = [](float low, float high) {
    return !(high - low > 0 && std::isfinite(high - low));
  };
  if (!knots.empty() && (column.is_text || knots.size() < 2 || column.zero_knot >= knots.size() ||
                         std::ranges::adjacent_find(knots, leaves_no_step) != knots.end())) {
    throw Error("The knots of " + Quoted(column.name) + " are not ascending numbers.");
  }
  for (const Cycle& cycle : column.cycles) {
    if (column.is_text || !(cycle.step_seconds >= 1) || !std::isfinite(cycle.shift) ||
        cycle.steps == 0 || cycle.steps > kMostStepsInCycle) {
      throw Error("A cycle of " + Quoted(column.name) + " is out of range.");
    }
  }
}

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
    if (!std::isfinite(column.center) || !std::isfinite(column.scale) ||
        !std::isfinite(column.origin)) {
      throw Error("The scaling of " + Quoted(column.name) + " is not finite.");
    }
    CheckKnotsAndCycles(column);
  }
}

// Returns the end of what it wrote.
float* WriteRamps(const InputColumn& column, float value, float* out) {
  const float position = PositionAmongKnots(column, value);
  const auto zero = static_cast<float>(column.zero_knot);
  for (int ramp = 0; ramp + 1 < std::ssize(column.knots); ++ramp) {
    const auto start = static_cast<float>(ramp);
    const float climbed = std::min(std::max(position - start, 0.0F), 1.0F);
    *out++ = kernels::kRampHeight * (climbed - (start < zero ? 1.0F : 0.0F));
  }
  return out;
}

constexpr std::array<std::string_view, 3> kDateOrderNames = {"dmy", "mdy", "ymd"};

}  // namespace

std::string_view Name(DateOrder order) {
  return order == DateOrder::kUnknown ? "" : kDateOrderNames.at(static_cast<size_t>(order) - 1);
}

DateOrder ParseDateOrder(std::string_view name) {
  return static_cast<DateOrder>(1 + ParseEnum<int>(name, kDateOrderNames, "date order"));
}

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
    if (column.squashes) squashed_.push_back(numeric_.size());
    if (!column.cycles.empty()) cyclic_.push_back(index);
    if (!column.knots.empty()) ramped_.push_back(index);
    for (const Cycle& cycle : column.cycles) features_ += cycle.steps;
    features_ += RampsOf(column);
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
    : image_shape_(shape), pixel_scaling_(scaling), inputs_(shape.values()) {
  if (inputs_ == 0 || inputs_ == std::numeric_limits<size_t>::max()) {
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
  for (const size_t i : squashed_) features[i] = Squash(features[i], row[numeric_[i]]);
  for (const size_t index : marked_numeric_) *out++ = std::isnan(row[index]) ? 1 : 0;
  std::fill(out, features.data() + features_, 0.0F);
  for (const size_t index : text_) {
    const float value = row[index];
    const size_t categories = columns_[index].categories.size();
    if (value >= 0 && value < static_cast<float>(categories)) out[static_cast<size_t>(value)] = 1;
    out += categories;
    if (columns_[index].marks_missing) *out++ = std::isnan(value) ? 1 : 0;
  }
  for (const size_t index : cyclic_) {
    for (const Cycle& cycle : columns_[index].cycles) {
      if (std::isfinite(row[index]))
        out[StepOfCycle(cycle, columns_[index].origin, row[index])] = 1;
      out += cycle.steps;
    }
  }
  for (const size_t index : ramped_) out = WriteRamps(columns_[index], row[index], out);
}

}  // namespace neural::data
