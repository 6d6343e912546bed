#pragma once

#include <cstdint>
#include <string>

#include "core/os/folder.h"
#include "neural/core/predictions.h"
#include "neural/nn/classifier.h"
#include "neural/policy/policy.h"

namespace neural::workflows {

// What is remembered of the rows that a policy was chosen on, to tell whose they are.
struct ChosenOn {
  PredictionSchema schema;  // The last batch's, which names every class.
  int64_t rows = 0;
  uint64_t fingerprint = 0;  // Only of rows with a score for each class.

  void Add(const PredictionBatch& batch);
};

// A model file that is to get a policy. No run can train into its folder meanwhile.
class ModelToUpdate {
 public:
  // Throws Error if the file cannot be read, or a run is training into its folder.
  explicit ModelToUpdate(std::string path);

  // Throws Error unless the rows are the model's own holdout, its test set or both, in any order
  // and from any kind of file.
  void RequireOwnRows(const ChosenOn& rows) const;

  // Takes `policy` in place of any earlier one, and records in it which model it is for. Throws
  // Error when the rows are not probabilities of the model's classes.
  void Take(policy::Policy& policy, const ChosenOn& rows);

  void Save() const;

 private:
  std::string path_;
  OpenFolder folder_;
  nn::Classifier model_;
};

}  // namespace neural::workflows
