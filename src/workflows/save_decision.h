#pragma once

#include <string>

#include "neural/core/predictions.h"
#include "neural/core/progress.h"
#include "neural/nn/decision.h"

namespace neural::workflows {

// Stores `decision` in the model file, in place of any earlier one. `chosen_on` are the predictions
// that the threshold came from: unless they are the rows of the model's own holdout, in any order
// and from any kind of file, a warning goes to `progress`.
//
// Throws Error when they are not probabilities of the model's classes, or when the file cannot be
// read or written. The old model is then left as it was.
void SaveDecision(const std::string& model_path, const nn::Decision& decision,
                  const Predictions& chosen_on, const Progress& progress = {});

}  // namespace neural::workflows
