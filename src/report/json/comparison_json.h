#pragma once

#include "neural/metrics/comparison.h"
#include "report/json/json.h"

namespace neural::report {

// For `neural compare --json` and for the page.
Json DifferenceJson(const metrics::Difference& difference);

}  // namespace neural::report
