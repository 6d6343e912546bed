#pragma once

#include <string>

#include "neural/metrics/comparison.h"

namespace neural::report {

// The screen that `neural compare` prints.
std::string ToText(const metrics::Comparison& comparison);

// The document of `neural compare --json`.
std::string ToJson(const metrics::Comparison& comparison);

}  // namespace neural::report
