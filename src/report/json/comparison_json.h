#pragma once

#include "neural/metrics/comparison.h"
#include "report/json/json.h"

namespace neural::report {

// For `neural compare --json` and for the page.
Json DifferenceJson(const metrics::Difference& difference);
Json PartWinsJson(const metrics::PartWins& wins);

}  // namespace neural::report
