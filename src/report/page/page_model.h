#pragma once

#include <span>

#include "neural/metrics/evaluation.h"
#include "report/json/json.h"
#include "report/page/page_parts.h"

namespace neural::report {

// All that the page's script knows of one model (page/script/model.js reads it), with the
// thresholds that meet each of `precisions`. Its size does not grow with the number of rows.
// `curve` is the evaluation's ViewCurve().
Json PageModelJson(const metrics::Evaluation& evaluation, const metrics::Curve& curve,
                   std::span<const double> precisions, const ListedParts& listed);

}  // namespace neural::report
