#pragma once

#include <optional>
#include <string>

#include "neural/metrics/evaluation.h"

namespace neural::report {

// The slices that matter most, at one threshold if there are scores, and the widest gaps among all.
std::string SliceLines(const metrics::Evaluation& evaluation, std::optional<double> threshold);

}  // namespace neural::report
