#pragma once

#include "compare/differences.h"

namespace neural::metrics {

// Fills in the differences, the tags and the slices of two evaluations of multilabel rows. A row
// with all its tags is one draw. Throws Error unless both have the same tags and the same truth.
void CompareTags(const PredictionBatch& a, const PredictionBatch& b,
                 std::span<const double> thresholds, const std::vector<Groups>& groups,
                 Comparison& comparison, ThreadPool& pool);

}  // namespace neural::metrics
