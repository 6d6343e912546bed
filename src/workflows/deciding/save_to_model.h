#pragma once

#include <cstdint>
#include <string>

#include "neural/core/predictions.h"
#include "neural/core/progress.h"
#include "neural/policy/policy.h"

namespace neural::workflows {

// What is remembered of the rows that a policy was chosen on, to tell whose they are.
struct ChosenOn {
  PredictionSchema schema;  // The last batch's, which names every class.
  int64_t rows = 0;
  uint64_t fingerprint = 0;  // Only of rows with a score for each class.

  void Add(const PredictionBatch& batch);
};

// Stores `policy` in the model file, in place of any earlier one. Unless the rows are the model's
// own holdout, in any order and from any kind of file, a warning goes to `progress`.
//
// Throws Error when they are not probabilities of the model's classes, or when the file cannot be
// read or written. The old model is then left as it was.
void SaveToModel(const std::string& model_path, const policy::Policy& policy, const ChosenOn& rows,
                 const Progress& progress);

}  // namespace neural::workflows
