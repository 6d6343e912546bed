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
  metrics::EvaluationOptions evaluation;
  metrics::ThresholdTarget target;
  std::optional<std::string> save_to;  // A model file; left alone unless the target is met.
};

// Reads the predictions, chooses their threshold, and stores it as SaveDecision does.
metrics::ThresholdChoice ChooseThreshold(const ThresholdJob& job, ThreadPool& pool,
                                         const Progress& progress = {});

}  // namespace neural::workflows
