#pragma once

#include <vector>

#include "neural/metrics/evaluation.h"

namespace neural::metrics {

// `per_class` without what stands in for the answer of a reply that has failed, which is no class.
std::vector<ClassFigures> FiguresOfRealClasses(const Evaluation& evaluation);

size_t CountRealClasses(const Evaluation& evaluation);

// The replies that gave no usable answer.
int64_t CountFailures(const Evaluation& evaluation);

// Fills in `macro`, `weighted` and `balanced_accuracy` from `per_class`.
void AverageOverClasses(Evaluation& evaluation);

}  // namespace neural::metrics
