#pragma once

#include <span>

#include "neural/metrics/evaluation.h"
#include "report/json.h"

namespace neural::report {

// All that the page's script knows of one model (page/script/model.js reads it), with the
// thresholds that meet each of `precisions`. Its size does not grow with the number of rows.
Json PageModelJson(const metrics::Evaluation& evaluation, std::span<const double> precisions);

}  // namespace neural::report
