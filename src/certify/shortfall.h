#pragma once

#include "neural/metrics/threshold.h"

namespace neural::metrics {

inline Shortfall::Point PointOf(const Curve& curve, size_t point) {
  return {curve.thresholds[point], curve.At(point)};
}

inline WeightedOutcomes AcceptingNothing(const Curve& curve) {
  return {.true_negatives = curve.negatives(), .false_negatives = curve.positives()};
}

// Each explains a target for which no point of the curve qualified.
Shortfall ExplainPrecisionShortfall(const Curve& curve, const ThresholdTarget& target);
Shortfall ExplainRecallShortfall(const Curve& curve, const ThresholdTarget& target);

}  // namespace neural::metrics
