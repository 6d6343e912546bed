#pragma once

#include <string>

#include "neural/metrics/threshold.h"

namespace neural::report {

// "precision", "recall", "best_f1" or "cost".
const char* GoalName(metrics::Goal goal);

// In plain words, on one line: what the threshold promises and on what assumption, or that it
// promises nothing; where the target was not met, why.
std::string Explanation(const metrics::ThresholdChoice& choice);

// What to try where a target was not met, on one line. May be empty.
std::string Advice(const metrics::ThresholdChoice& choice);

}  // namespace neural::report
