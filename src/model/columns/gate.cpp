#include "model/columns/gate.h"

#include <cmath>
#include <limits>

namespace neural::data {
namespace {

constexpr double kOrdinaryRowsOutside = 0.001;
// However heavy a tail, a value that lies this many times as far out as any other is unusual.
constexpr double kMostStretch = 20;

float WithinFloat(double value) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(value, -kLargest, kLargest));
}

}  // namespace

Interval Widened(Interval range) {
  const double length = static_cast<double>(range.high) - range.low;
  return {WithinFloat(range.low - length), WithinFloat(range.high + length)};
}

Interval UsualInterval(const SeenNumbers& seen) {
  const double median = seen.distribution.median();
  // One new row in `rows` lies beyond the farthest of them. That share must shrink by this factor.
  const double rarer =
      static_cast<double>(seen.columns) / (static_cast<double>(seen.rows) * kOrdinaryRowsOutside);
  const auto stretched = [&](float end) {
    const double stretch = std::pow(rarer, seen.distribution.TailWeight(end));
    return median + std::min(stretch, kMostStretch) * (end - median);
  };
  const Interval widened = Widened(seen.range);
  return {std::min(widened.low, WithinFloat(stretched(seen.range.low))),
          std::max(widened.high, WithinFloat(stretched(seen.range.high)))};
}

std::vector<Interval> IntervalsOfCodes(std::span<const float> outliers, float middle,
                                       size_t training_rows) {
  std::vector<Interval> intervals;
  for (const bool above : {false, true}) {
    std::vector<float> side;
    for (const float value : outliers) {
      if ((value > middle) == above) side.push_back(value);
    }
    if (side.size() < 2 || IsTooRareToLearn(side.size(), training_rows)) continue;
    const auto [low, high] = std::ranges::minmax(side);
    intervals.push_back({low, high});
  }
  return intervals;
}

}  // namespace neural::data
