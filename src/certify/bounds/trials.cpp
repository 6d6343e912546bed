#include "certify/bounds/trials.h"

#include <algorithm>
#include <functional>
#include <limits>

#include "certify/bounds/band.h"

namespace neural::metrics {

size_t PointsFrom(const Curve& curve, double score) {
  return std::ranges::upper_bound(curve.thresholds, score, std::greater()) -
         curve.thresholds.begin();
}

std::vector<size_t> PointsPassing(Trials trials, double precision, double risk) {
  const Curve& all = *trials.front().curve;
  std::vector<size_t> points = CertifiedPoints(all, precision, risk * trials.front().risk_factor);
  for (const Trial& draw : trials.subspan(1)) {
    if (points.empty()) break;
    std::vector<bool> passes(draw.curve->size() + 1);  // By the count of points accepted.
    for (const size_t point : CertifiedPoints(*draw.curve, precision, risk * draw.risk_factor)) {
      passes[point + 1] = true;
    }
    std::erase_if(points, [&](size_t point) {
      return !passes[PointsFrom(*draw.curve, all.thresholds[point])];
    });
  }
  return points;
}

std::optional<size_t> LastPointPassing(Trials trials, double precision, double risk) {
  if (trials.size() == 1) {
    return CertifyPrecision(*trials.front().curve, precision, risk * trials.front().risk_factor);
  }
  const std::vector<size_t> points = PointsPassing(trials, precision, risk);
  return points.empty() ? std::nullopt : std::optional(points.back());
}

std::optional<size_t> FirstPointKeeping(Trials trials, double recall, double risk) {
  double lowest = std::numeric_limits<double>::infinity();
  for (const Trial& trial : trials) {
    const auto point =
        CertifyRecall(*trial.curve, recall, risk * trial.risk_factor, trial.found, trial.lost);
    if (!point) return std::nullopt;
    lowest = std::min(lowest, trial.curve->thresholds[*point]);
  }
  // A bounded curve may have no point at that very score, and then the next lower one serves.
  const std::vector<double>& scores = trials.front().curve->thresholds;
  return std::ranges::lower_bound(scores, lowest, std::greater()) - scores.begin();
}

}  // namespace neural::metrics
