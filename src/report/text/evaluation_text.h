#pragma once

#include <string>

#include "neural/metrics/evaluation.h"

namespace neural::report {

// The counts and rates at each of the evaluation's thresholds, under a line that names the view.
std::string ThresholdTable(const metrics::Evaluation& evaluation);

}  // namespace neural::report
