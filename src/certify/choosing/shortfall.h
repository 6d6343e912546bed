#pragma once

#include "certify/bounds/trials.h"

namespace neural::metrics {

inline Shortfall::Point PointOf(const Curve& curve, size_t point) {
  return {curve.thresholds[point], curve.At(point)};
}

inline WeightedOutcomes AcceptingNothing(const Curve& curve) {
  return {.true_negatives = curve.negatives(), .false_negatives = curve.positives()};
}

// Each explains a target for which no point of the curve qualified.
Shortfall ExplainPrecisionShortfall(Trials trials, const ThresholdTarget& target);
Shortfall ExplainRecallShortfall(Trials trials, const ThresholdTarget& target);

}  // namespace neural::metrics
