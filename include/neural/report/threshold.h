#pragma once

#include <string>

#include "neural/metrics/threshold.h"

namespace neural::report {

// The screen that `neural threshold` prints.
std::string ToText(const metrics::ThresholdChoice& choice);

// The document of `neural threshold --json`.
std::string ToJson(const metrics::ThresholdChoice& choice);

}  // namespace neural::report
