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
  // The rows played no part in training `save_to`, though they are not its holdout or test set.
  bool fresh = false;
  bool overwrite = false;  // `save` and `report` may replace files of another kind.
  // A dearer model's answers on the same rows, for a target that defers: a path, or else a reader.
  std::optional<std::string> defer_to;
  RowReader read_dear;
};

// Reads the predictions, certifies their policy, and stores it in `save` and `save_to` in place
// of any earlier one. Throws Error, and leaves both as they were, for rows that are no plain
// sample, and for rows that are not that model's own holdout or test set, unless they are `fresh`.
metrics::ThresholdChoice ChooseThreshold(const ThresholdJob& job, ThreadPool& pool,
                                         const Progress& progress = {});

}  // namespace neural::workflows
