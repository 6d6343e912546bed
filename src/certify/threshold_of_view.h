#pragma once

#include <vector>

#include "neural/metrics/threshold.h"

namespace neural::metrics {

// Finishes a choice that was made on curves of scores of `type`, once its `view` is set: says
// which rows that view rejects, and gives thresholds the fewest digits that decide the same rows.
void SettleView(ScoreType type, ThresholdChoice& choice);

// Those of the classes that have an accepted row, in the order of by_predicted_class.
std::vector<AcceptedClass> LeastPreciseFirst(std::vector<AcceptedClass> classes);

// What a policy records of a target.
policy::Promise PromiseOf(const ThresholdTarget& target);

// A rule for each slice of a settled choice, or else one.
std::vector<policy::Rule> RulesOf(const ThresholdChoice& choice);

}  // namespace neural::metrics
