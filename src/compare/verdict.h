#pragma once

#include <span>
#include <string_view>

#include "neural/metrics/comparison.h"

namespace neural::metrics {

// Null if it is not listed.
const Difference* FindDifference(std::span<const Difference> differences, std::string_view metric);

// Which model is better, from a comparison's tests.
ComparisonVerdict VerdictOf(const Comparison& comparison);

}  // namespace neural::metrics
