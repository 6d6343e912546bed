#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "neural/core/predictions.h"
#include "neural/core/thread_pool.h"
#include "neural/policy/policy.h"

namespace neural::policy {

// A class for the reviewer to consider, with its score.
struct Candidate {
  int32_t prediction = -1;
  double confidence = 0;
};

// What a policy makes of some rows. Each list has an entry a row; with Split::kTag, [rows][tags].
struct Decisions {
  std::vector<std::string> classes;
  // Indices into `classes`, or -1 for no answer. In the class view it is that class, but for a
  // rejected row the best of the others.
  std::vector<int32_t> predictions;
  // What met the thresholds: after softmax and calibration. NaN for a row that has no score.
  std::vector<double> confidences;
  std::vector<Action> actions;
  std::vector<int32_t> rules;  // Indices into Policy::rules; -1 for a slice that was never seen.
  // [rows][shortlist - 1]: the best classes after the prediction.
  std::vector<Candidate> runners_up;
};

// Whether no threshold decides the row: it has no score, or the policy's gate stops it.
inline bool IsHeldBack(const Policy& policy, const PredictionBatch& batch, size_t row) {
  return policy.gated ? batch.must_review(row) : batch.has_failed(row);
}

// Applies a policy. Copies are cheap, and const calls are safe from many threads at once.
class Decider {
 public:
  // Throws Error for a policy that fails its Check().
  explicit Decider(Policy policy);

  const Policy& policy() const;

  // The batch needs no labels, and its classes may be in any order. Throws Error for other classes
  // or another kind of score than the policy's, for a score that is NaN or out of range, where
  // slices, saved predictions or the marks of unusual rows are needed and absent, and for a
  // shortlist that cannot be filled.
  Decisions Decide(const PredictionBatch& batch, ThreadPool& pool, size_t shortlist = 1) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace neural::policy
