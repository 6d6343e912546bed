#pragma once

#include <string>

#include "neural/metrics/threshold.h"

// A target that was not met, in plain words. Each text is one line.
namespace neural::report {

// The goal in a sentence: "precision", "NPV".
const char* GoalWord(metrics::Goal goal);

// As JSON spells it: "too_few_rows".
const char* CauseName(metrics::Shortfall::Cause cause);

// The same with spaces, for a table.
std::string CauseWords(metrics::Shortfall::Cause cause);

// Why it was not met.
std::string Reason(const metrics::ThresholdChoice& choice);

// What to try. Empty where the target was met, or there is nothing to say.
std::string Advice(const metrics::ThresholdChoice& choice);

}  // namespace neural::report
