#pragma once

#include <optional>
#include <string>
#include <vector>

#include "neural/io/prediction_reader.h"
#include "neural/metrics/threshold.h"

namespace neural::workflows {

// All that `neural threshold` is told.
struct ThresholdJob {
  std::vector<std::string> paths;  // Predictions on held-out rows.
  io::InputOptions input;
  metrics::EvaluationOptions evaluation;  // Its `positive` and `bounded` apply to the reading too.
  metrics::ThresholdTarget target;
  std::optional<std::string> save_to;  // A model file; left alone unless the target is met.
};

// Reads the predictions, chooses their threshold, and stores it in `save_to` in place of any
// earlier one. Unless they are that model's own holdout, a warning goes to `progress`. Throws
// Error, and leaves the model as it was, when they are not probabilities of its classes.
metrics::ThresholdChoice ChooseThreshold(const ThresholdJob& job, ThreadPool& pool,
                                         const Progress& progress = {});

}  // namespace neural::workflows
