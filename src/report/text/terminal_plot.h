#pragma once

#include <string>

#include "neural/metrics/evaluation.h"

namespace neural::report {

// The view's precision-recall curve, drawn in characters.
std::string TerminalPlot(const metrics::Evaluation& evaluation);

}  // namespace neural::report
