#include "report/curves/curve_sample.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace neural::report {

std::vector<size_t> SpreadPoints(size_t size, size_t most,
                                 const std::function<double(size_t)>& progress) {
  std::vector<size_t> points;
  if (size == 0) return points;
  const size_t last = size - 1;
  points.push_back(0);
  while (points.back() < last) {
    const size_t at = points.back();
    const size_t left = most - points.size();
    // Each step is a share of what remains, so the points that a large tie skips are not lost.
    const double goal = std::lerp(progress(at), progress(last), 1.0 / static_cast<double>(left));
    // Stopping this far from the end leaves an index for each point still to come.
    const size_t furthest = last - at <= left ? at + 1 : last - (left - 1);
    const auto ahead = std::views::iota(left == 1 ? last : at + 1, furthest);
    const auto found = std::ranges::lower_bound(ahead, goal, {}, std::cref(progress));
    points.push_back(found == ahead.end() ? furthest : *found);
  }
  return points;
}

std::vector<RecallAndPrecision> SamplePrecisionRecall(const metrics::Curve& curve, size_t most) {
  std::vector<RecallAndPrecision> sample;
  if (curve.positives() == 0) return sample;
  // Once every positive row is accepted, the curve only drops straight down.
  const auto complete = std::ranges::lower_bound(curve.true_positives, curve.positives());
  const size_t size = complete - curve.true_positives.begin() + 1;
  // Precision moves most with the first false positives, hence their logarithm.
  const double all_errors = std::log1p(curve.false_positives[size - 1]);
  const auto progress = [&](size_t point) {
    const double errors = std::log1p(curve.false_positives[point]);
    return curve.At(point).recall() + (all_errors > 0 ? errors / all_errors : 0);
  };
  for (const size_t point : SpreadPoints(size, most, progress)) {
    sample.push_back({curve.At(point).recall(), curve.At(point).precision()});
  }
  return sample;
}

}  // namespace neural::report
