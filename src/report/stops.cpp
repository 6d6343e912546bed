#include "report/stops.h"

#include <cmath>
#include <limits>

#include "core/score_type.h"
#include "neural/metrics/threshold.h"
#include "report/curve_sample.h"

namespace neural::report {
namespace {

constexpr size_t kSpreadStops = 2000;

// Any threshold above the next lower score accepts the same rows, so take one that is easy to read.
double RoundestThreshold(const metrics::Curve& curve, size_t point, ScoreType type) {
  const double score = RoundTo(type, curve.thresholds[point]);
  const double below = point + 1 < curve.size() ? RoundTo(type, curve.thresholds[point + 1])
                                                : score - std::abs(score) / 10;
  for (int digits = 1; digits < std::numeric_limits<double>::max_digits10; ++digits) {
    for (const double value : {score, below / 2 + score / 2}) {
      const double candidate = WithDigits(value, digits);
      const double met = RoundTo(type, candidate);
      if (below < met && met <= score) return candidate;
    }
  }
  return ShortestEquivalent(type, score);
}

// Steps are short wherever anything moves fast: either kind of row, or the score on its axis. So
// they are fine both where scores pile up and where they are rare.
std::vector<size_t> SpreadAlong(const metrics::Curve& curve, const ScoreAxis& axis) {
  const auto share = [](double part, double whole) { return whole > 0 ? part / whole : 0; };
  return SpreadPoints(curve.size(), kSpreadStops, [&](size_t point) {
    return share(curve.true_positives[point], curve.positives()) +
           share(curve.false_positives[point], curve.negatives()) -
           axis.ShareOf(curve.thresholds[point]);
  });
}

void AddTarget(const metrics::Evaluation& evaluation, const metrics::Curve& curve, double precision,
               Stops& stops) {
  PrecisionStops& target = stops.targets.emplace_back(PrecisionStops{.precision = precision});
  for (const bool empirical : {true, false}) {
    if (!empirical && evaluation.weighted_rows) continue;
    const metrics::ThresholdChoice choice = metrics::ChooseThreshold(
        curve, {.value = precision, .empirical = empirical, .advise = false});
    if (choice.met()) {
      // In the digits that `neural threshold` prints.
      const double threshold = ShortestEquivalent(evaluation.score_type, choice.threshold);
      stops.outcomes[threshold] = choice.outcomes;
      (empirical ? target.observed : target.certified) = threshold;
    } else if (choice.shortfall->cause == metrics::Shortfall::Cause::kTooFewRows) {
      target.minimum_rows = choice.shortfall->minimum_rows;
    }
  }
}

}  // namespace

Stops ChooseStops(const metrics::Evaluation& evaluation, const metrics::Curve& curve,
                  const ScoreAxis& axis, std::span<const double> precisions) {
  const ScoreType type = evaluation.score_type;
  Stops stops;
  for (const size_t point : SpreadAlong(curve, axis)) {
    // Below a point of a bounded curve lie the scores of the next bin, which it does not list.
    const double threshold = evaluation.bounded ? ShortestEquivalent(type, curve.thresholds[point])
                                                : RoundestThreshold(curve, point, type);
    stops.outcomes[threshold] = curve.At(point);
  }
  for (const double precision : precisions) AddTarget(evaluation, curve, precision, stops);
  for (const metrics::ThresholdFigures& figures : evaluation.thresholds) {
    stops.outcomes[figures.threshold] = figures.outcomes;
  }
  return stops;
}

}  // namespace neural::report
