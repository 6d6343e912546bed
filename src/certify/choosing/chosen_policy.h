#pragma once

#include "neural/metrics/threshold.h"

namespace neural::metrics {

// The policy for a model's output, as far as it is known before any threshold is. `positive` is the
// class of the class view.
policy::Policy PolicyForOutput(PredictionSchema output, std::optional<std::string> positive,
                               bool calibrated);

// That policy with the rules and the promise of a choice.
policy::Policy PolicyOfChoice(policy::Policy policy, const ThresholdChoice& choice);

}  // namespace neural::metrics
