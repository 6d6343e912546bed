#pragma once

#include <string>
#include <string_view>

#include "neural/metrics/threshold.h"

namespace neural::report {

// A share that the user gave, in all its digits: 0.9995 as "99.95%".
std::string GivenPercent(double share);

// "precision", "recall", "best_f1" or "cost".
const char* GoalName(metrics::Goal goal);

// In plain words, on one line: what the threshold promises and on what assumption, or that it
// promises nothing; where the target was not met, why.
std::string Explanation(const metrics::ThresholdChoice& choice);

// What to try where a target was not met, on one line. May be empty.
std::string Advice(const metrics::ThresholdChoice& choice);

// The words in lines that fit a terminal, each ending in a newline.
std::string Paragraph(std::string_view words);

}  // namespace neural::report
