#pragma once

#include <optional>

#include "report/json/json.h"

namespace neural::report {

// For each column that the rows are sliced by, its name as `by` and the widest gap between its
// slices: in accuracy, or given a threshold in precision, recall and coverage there.
Json GapsAt(const metrics::Evaluation& evaluation, std::optional<double> threshold);

// The key `gaps`: those in accuracy, and in `thresholds` the others. Null without slices.
Json GapsJson(const metrics::Evaluation& evaluation);

}  // namespace neural::report
