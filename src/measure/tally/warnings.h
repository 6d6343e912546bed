#pragma once

#include "measure/rows/form.h"
#include "neural/metrics/evaluation.h"

namespace neural::metrics {

// Says, in `evaluation.warnings`, where its figures could mislead.
void AddWarnings(const Form& form, double unnormalised_share, Evaluation& evaluation);

}  // namespace neural::metrics
