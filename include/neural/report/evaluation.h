#pragma once

#include <string>

#include "neural/metrics/evaluation.h"

namespace neural::report {

// The screen that `neural eval` prints.
std::string ToText(const metrics::Evaluation& evaluation);

// The document of `neural eval --json`.
std::string ToJson(const metrics::Evaluation& evaluation);

// Writes the view's whole curve as CSV, a row for each distinct score.
void WriteCurve(const metrics::Evaluation& evaluation, const std::string& path);

}  // namespace neural::report
