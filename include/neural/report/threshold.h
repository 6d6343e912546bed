#pragma once

#include <string>

#include "neural/metrics/threshold.h"

namespace neural::report {

// The screen that `neural threshold` prints.
std::string ToText(const metrics::ThresholdChoice& choice);

// The document of `neural threshold --json`.
std::string ToJson(const metrics::ThresholdChoice& choice);

// In plain words, on one line: what the threshold promises and on what assumption, or that it
// promises nothing; where the target was not met, why.
std::string Explanation(const metrics::ThresholdChoice& choice);

}  // namespace neural::report
