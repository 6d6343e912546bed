#pragma once

#include "neural/metrics/evaluation.h"

namespace neural::metrics {

// Fills in `macro`, `weighted` and `balanced_accuracy` from `per_class`.
void AverageOverClasses(Evaluation& evaluation);

}  // namespace neural::metrics
