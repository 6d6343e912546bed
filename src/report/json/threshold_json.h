#pragma once

#include "neural/metrics/threshold.h"
#include "report/json/json.h"

namespace neural::report {

// The threshold and the figures at it: the same keys, all null, where there is none.
Json ChosenPointJson(const metrics::ThresholdChoice& choice);

}  // namespace neural::report
