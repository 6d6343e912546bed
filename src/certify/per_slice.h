#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "neural/core/thread_pool.h"
#include "neural/metrics/threshold.h"

// A threshold for each class, slice or tag.
namespace neural::metrics {

// Shares `risk` among slices that have no row in common, by their sizes. A slice too small to use
// its share gets 0, and leaves it to the others. `fewest_rows(share)` is how small that is.
std::vector<double> RisksBySize(std::span<const int64_t> sizes, double risk,
                                const std::function<int64_t(double)>& fewest_rows);

// The same for a target, where a size counts only positive rows if the goal is a recall.
std::vector<double> RisksBySize(std::span<const int64_t> sizes, const ThresholdTarget& target);

// Chooses for each name on its own curve, which may be empty, at its own risk: that of 0 gets no
// threshold. A target with no guarantee ignores the risks. `curve_of` is called from many threads.
ThresholdChoice ChooseForSlices(std::span<const std::string> names, std::span<const double> risks,
                                const std::function<Curve(size_t)>& curve_of,
                                const ThresholdTarget& target, ThreadPool& pool);

}  // namespace neural::metrics
