#pragma once

#include "neural/metrics/threshold.h"

// The targets that reject low scores. Each takes a checked target and a curve with rows.
namespace neural::metrics {

ThresholdChoice ChooseForNpv(const Curve& curve, const ThresholdTarget& target);
ThresholdChoice ChooseTriage(const Curve& curve, const ThresholdTarget& target);

// The same rows, with negative ones as the positives and rejecting as accepting.
inline WeightedOutcomes Mirrored(const WeightedOutcomes& at) {
  return {at.true_negatives, at.false_negatives, at.true_positives, at.false_positives};
}

// Rejects all that `at`, the outcomes at `threshold`, does not accept.
inline Rejection RejectionBelow(double threshold, const WeightedOutcomes& at) {
  return {threshold, at.true_negatives, at.false_negatives};
}

}  // namespace neural::metrics
