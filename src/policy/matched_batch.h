#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "neural/core/predictions.h"
#include "neural/policy/policy.h"

namespace neural::policy {

// A batch, seen in the order of a policy's classes.
class MatchedBatch {
 public:
  // Throws Error unless the batch holds the scores that the policy was made for.
  MatchedBatch(const PredictionSchema& scores, const PredictionBatch& batch);

  // Rows [begin, end), row-major. Throws Error for a score that is NaN or out of range.
  // They may lie in `copy`.
  std::span<const double> Rows(size_t begin, size_t end, std::vector<double>& copy) const;

  // The row's saved prediction, or -1 where the policy reads none. Where classes have scores, it
  // is an index into the policy's classes, and otherwise into the batch's.
  int32_t SavedPrediction(size_t row) const;

 private:
  void MatchClasses();

  const PredictionSchema& scores_;
  const PredictionBatch& batch_;
  std::vector<int32_t> places_;  // Of each of the batch's scored classes among the policy's.
  bool reordered_ = false;
};

// Throws Error where the policy has a gate, and the rows do not say which of them are unusual.
void CheckGateGiven(const Policy& policy, const PredictionBatch& batch);

// Throws Error unless the policy has so many classes to list.
void CheckShortlist(const Policy& policy, size_t shortlist);

// Throws Error where a policy for logits or raw scores is given what can only be probabilities.
// For input whose kind nobody stated, and so was taken to be the policy's.
void RefuseProbabilities(const Policy& policy, const ScoreMatrix& scores);

}  // namespace neural::policy
