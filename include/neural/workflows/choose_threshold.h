#pragma once

#include <optional>
#include <string>
#include <vector>

#include "neural/io/prediction_reader.h"
#include "neural/metrics/certifier.h"
#include "neural/workflows/row_reader.h"

namespace neural::workflows {

// All that `neural threshold` is told.
struct ThresholdJob {
  std::vector<std::string> paths;  // Predictions on held-out rows.
  io::InputOptions input;
  metrics::EvaluationOptions evaluation;  // Its `positive` and `bounded` apply to the reading too.
  metrics::ThresholdTarget target;
  std::optional<std::string> save_to;  // A model file; left alone unless the target is met.
  metrics::CertifyOptions certify;     // Its `by` and `group` are columns to read.
  std::optional<std::string> save;     // A policy file; left alone unless the target is met.
  std::optional<std::string> report;   // An HTML page about the decision, met or not.
  std::string title;                   // Of that page; by default the files' names.
  RowReader read;                      // If set, the rows come from here and not from `paths`.
};

// Reads the predictions, certifies their policy, and stores it in `save` and `save_to` in place
// of any earlier one. Unless they are that model's own holdout, a warning goes to `progress`.
// Throws Error, and leaves both as they were, when they are not probabilities of its classes.
metrics::ThresholdChoice ChooseThreshold(const ThresholdJob& job, ThreadPool& pool,
                                         const Progress& progress = {});

}  // namespace neural::workflows
