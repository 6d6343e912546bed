#pragma once

#include <vector>

#include "neural/metrics/threshold.h"
#include "report/json/json.h"

namespace neural::report {

// The threshold and the figures at it: the same keys, all null, where there is none.
Json ChosenPointJson(const metrics::ThresholdChoice& choice);

// The ways in which rows are related, each with its `kind`, `column` and `groups`.
Json RowKeysJson(const std::vector<metrics::RowKey>& keys);

}  // namespace neural::report
