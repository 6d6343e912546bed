#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "model/columns/distribution.h"

// The rules by which a column calls a value unusual. docs/tables.md gives them in words.
namespace neural::data {

// Whether so few of the training rows showed something that it is still unusual.
inline bool IsTooRareToLearn(size_t rows, size_t training_rows) {
  return 1'000 * rows <= training_rows;
}

// With both of its ends.
struct Interval {
  float low = 0;
  float high = 0;

  bool operator==(const Interval&) const = default;
};

inline bool AnyHolds(std::span<const Interval> intervals, float value) {
  return std::ranges::any_of(
      intervals, [value](Interval each) { return value >= each.low && value <= each.high; });
}

// What training saw of a column of numbers, apart from its outliers.
struct SeenNumbers {
  const Distribution& distribution;
  Interval range;
  size_t rows = 0;
  size_t columns = 0;  // Of the whole table: each adds to the ordinary rows that seem unusual.
};

// With its own length added on either side.
Interval Widened(Interval range);

// The range, widened. A heavy tail gets more, so that about one ordinary row in a thousand is
// outside in some column.
Interval UsualInterval(const SeenNumbers& seen);

// Where the outliers lie that are too common to be slips, as a code such as -999 is: at most one
// interval below `middle`, and one above.
std::vector<Interval> IntervalsOfCodes(std::span<const float> outliers, float middle,
                                       size_t training_rows);

// A picture is blank if no channel varies by more than the tolerance.
struct BlankTest {
  size_t channels = 1;
  float tolerance = 2;

  template <typename Value>
  bool IsBlank(std::span<const Value> picture) const {
    for (size_t channel = 0; channel < channels; ++channel) {
      Value low = picture[channel];
      Value high = low;
      for (size_t i = channel; i < picture.size(); i += channels) {
        low = std::min(low, picture[i]);
        high = std::max(high, picture[i]);
        if (static_cast<float>(high - low) > tolerance) return false;
      }
    }
    return true;
  }
};

}  // namespace neural::data
