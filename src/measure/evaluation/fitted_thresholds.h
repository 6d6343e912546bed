#pragma once

#include <vector>

#include "neural/metrics/evaluation.h"

namespace neural::metrics {

// Round thresholds, rising, within the range that the scores reach, for when the default ones miss
// it: with raw scores, or where they accept nothing, as when positives are rare. Empty where the
// evaluation's own thresholds serve, were asked for, or are all that it can count.
std::vector<double> FittedThresholds(const Evaluation& evaluation);

}  // namespace neural::metrics
