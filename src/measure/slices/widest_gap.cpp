#include "measure/slices/widest_gap.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "measure/base/binomial.h"

namespace neural::metrics {
namespace {

// The narrowest and the widest spread of values that each lie in their own interval.
Interval PossibleSpread(std::span<const Interval> intervals) {
  Interval spread = {0, 0};
  Interval lowest = intervals[0];  // Each end by itself, over the intervals so far.
  Interval highest = intervals[0];
  for (const Interval& next : intervals.subspan(1)) {
    spread.lower = std::max({spread.lower, next.lower - lowest.upper, highest.lower - next.upper});
    spread.upper = std::max({spread.upper, next.upper - lowest.lower, highest.upper - next.lower});
    lowest = {std::min(lowest.lower, next.lower), std::min(lowest.upper, next.upper)};
    highest = {std::max(highest.lower, next.lower), std::max(highest.upper, next.upper)};
  }
  return spread;
}

}  // namespace

std::optional<SliceGap> WidestGap(std::span<const Share> shares, bool weighted) {
  std::vector<size_t> defined;
  for (size_t i = 0; i < shares.size(); ++i) {
    if (!std::isnan(shares[i].value())) defined.push_back(i);
  }
  if (defined.size() < 2) return std::nullopt;
  const auto [lowest, highest] =
      std::ranges::minmax(defined, {}, [&](size_t i) { return shares[i].value(); });
  SliceGap gap = {lowest, highest, shares[highest].value() - shares[lowest].value()};
  if (weighted) return gap;
  const double level = 1 - 0.05 / static_cast<double>(defined.size());
  std::vector<Interval> intervals;
  intervals.reserve(defined.size());
  for (const size_t i : defined) {
    intervals.push_back(
        ExactInterval(std::llround(shares[i].part), std::llround(shares[i].whole), level));
  }
  gap.interval = PossibleSpread(intervals);
  return gap;
}

}  // namespace neural::metrics
