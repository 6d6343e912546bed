#pragma once

#include <vector>

#include "data/raw_rows.h"
#include "data/split.h"
#include "neural/core/progress.h"
#include "neural/data/encoder.h"
#include "neural/workflows/train.h"

namespace neural::workflows {

// All that is settled before the first step. It views a table, which must outlive it.
struct TrainingSetup {
  const data::RawTable& table;
  TrainingOptions options;  // With their defaults.
  data::Split split;
  data::Encoder encoder;
  data::Dataset training;
  data::Dataset validation;
  data::Dataset holdout;
  std::vector<float> class_weights;  // Empty without `balance`.
};

// Draws the holdout, and then fits the encoding to the rows that are left for training. Throws
// Error where the rows or the options leave nothing to learn.
TrainingSetup SetUpTraining(data::RawTable& table, const TrainingOptions& options,
                            const Progress& progress);

}  // namespace neural::workflows
