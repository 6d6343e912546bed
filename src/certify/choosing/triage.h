#pragma once

#include "certify/bounds/trials.h"

// The targets that reject low scores. Each takes a checked target and trials with rows.
namespace neural::metrics {

ThresholdChoice ChooseForNpv(Trials trials, const ThresholdTarget& target);
ThresholdChoice ChooseTriage(Trials trials, const ThresholdTarget& target);

// The same rows, with negative ones as the positives and rejecting as accepting.
inline WeightedOutcomes Mirrored(const WeightedOutcomes& at) {
  return {at.true_negatives, at.false_negatives, at.true_positives, at.false_positives};
}

// Rejects all that `at`, the outcomes at `threshold`, does not accept.
inline Rejection RejectionBelow(double threshold, const WeightedOutcomes& at) {
  return {threshold, at.true_negatives, at.false_negatives};
}

}  // namespace neural::metrics
