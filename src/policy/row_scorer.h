#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "neural/policy/decide.h"
#include "neural/policy/policy.h"

namespace neural::policy {

// Turns one row of a model's output into the confidence that meets a threshold. Certifying and
// applying both use it, so they see the same bits. It has scratch space: make one a thread.
class RowScorer {
 public:
  // `policy` must outlive it, and its rules are not read. The scores will come in `type`.
  RowScorer(const Policy& policy, ScoreType type);

  // `row` is in the order of the policy's classes. `saved` is the prediction that came with it,
  // which only a row with a confidence, or a policy with `saved_prediction`, needs. One that has no
  // score is no answer: -1, with the lowest confidence there is.
  Candidate Answer(std::span<const double> row, int32_t saved);

  // After Answer(): the class with the highest score.
  int32_t Highest() const;

  // After Answer(): the best class but `answer`, or -1 if there is no other.
  int32_t BestOther(int32_t answer) const;

  // After Answer(): the best classes but `answer`, as many as fill `out`.
  void RunnersUp(int32_t answer, std::span<Candidate> out);

  // A score that stands alone: a tag's, or the confidence in a given answer.
  double OwnScore(double score) const;

  // What a calibration starts from: a logit for each class. Valid until the next call.
  std::span<double> Logits(std::span<const double> row);

 private:
  std::span<double> Pair(double own, double other);
  void ScoreClasses(std::span<const double> row);

  const Policy& policy_;
  ScoreType type_;
  int32_t positive_ = -1;
  std::vector<double> logits_;
  std::vector<double> probabilities_;
  std::vector<int32_t> order_;
  std::span<const double> ranks_;   // Of the last row: what its classes are ordered by,
  std::span<const double> scores_;  // and their scores.
};

// The type to which a threshold is rounded before it meets the confidence in scores of `type`.
ScoreType ComparedType(const Policy& policy, ScoreType type);

}  // namespace neural::policy
