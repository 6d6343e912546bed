#pragma once

#include <string>

#include "neural/metrics/evaluation.h"

namespace neural::report {

// The view's precision-recall curve as a small SVG document, with the evaluation's thresholds
// marked on it. It reads on a light or a dark page. Throws Error where there is no curve: without
// scores, or without a positive row.
std::string ToSvg(const metrics::Evaluation& evaluation);

}  // namespace neural::report
