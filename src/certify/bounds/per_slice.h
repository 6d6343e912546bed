#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "neural/metrics/threshold.h"

// How the risk is shared among thresholds for each class or slice.
namespace neural::metrics {

// Shares `risk` among slices that have no row in common, by their sizes. A slice too small to use
// its share gets 0, and leaves it to the others. `fewest_rows(share)` is how small that is.
std::vector<double> RisksBySize(std::span<const int64_t> sizes, double risk,
                                const std::function<int64_t(double)>& fewest_rows);

// The same for a target, where a size counts only positive rows if the goal is a recall.
std::vector<double> RisksBySize(std::span<const int64_t> sizes, const ThresholdTarget& target);

}  // namespace neural::metrics
