#pragma once

#include <span>
#include <vector>

#include "compare/differences.h"

// Two models on each slice and each class. `rows` is null where there are no tests.

namespace neural::metrics {

// Both evaluations have the slices of `batch`. A figure is left out unless the whole has it.
std::vector<ComparedPart> CompareSlices(const Comparison& whole, const PredictionBatch& batch,
                                        const PairedRows* rows, std::span<const double> thresholds,
                                        ThreadPool& pool);

// Tests the precision and the recall of each class.
std::vector<ComparedPart> CompareClasses(const Comparison& whole, const PredictionBatch& a,
                                         const PredictionBatch& b, const PairedRows* rows);

}  // namespace neural::metrics
