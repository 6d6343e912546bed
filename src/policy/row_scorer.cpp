#include "policy/row_scorer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/score_type.h"
#include "core/softmax.h"

namespace neural::policy {

RowScorer::RowScorer(const Policy& policy, ScoreType type)
    : policy_(policy),
      type_(type),
      logits_(policy.scores.classes.size()),
      probabilities_(logits_.size()) {
  const std::vector<std::string>& classes = policy.scores.classes;
  if (policy.positive) {
    positive_ =
        static_cast<int32_t>(std::ranges::find(classes, *policy.positive) - classes.begin());
  }
}

Candidate RowScorer::Answer(std::span<const double> row, int32_t saved) {
  if (policy_.scores.classes.empty()) return {saved, OwnScore(row[0])};
  ScoreClasses(row);
  if (positive_ >= 0) return {positive_, scores_[positive_]};
  if (policy_.scores.saved_prediction && saved >= std::ssize(ranks_)) {
    return {-1, policy_.scores.score_kind == ScoreKind::kRaw
                    ? -std::numeric_limits<double>::infinity()
                    : 0};
  }
  size_t answer = HighestOf(ranks_);
  if (policy_.scores.saved_prediction && ranks_[saved] < ranks_[answer]) answer = saved;
  return {static_cast<int32_t>(answer), scores_[answer]};
}

int32_t RowScorer::Highest() const { return static_cast<int32_t>(HighestOf(ranks_)); }

int32_t RowScorer::BestOther(int32_t answer) const {
  int32_t best = -1;
  for (int32_t i = 0; i < std::ssize(ranks_); ++i) {
    if (i != answer && (best < 0 || ranks_[i] > ranks_[best])) best = i;
  }
  return best;
}

void RowScorer::RunnersUp(int32_t answer, std::span<Candidate> out) {
  order_.clear();
  for (int32_t i = 0; i < std::ssize(ranks_); ++i) {
    if (i != answer) order_.push_back(i);
  }
  std::ranges::partial_sort(order_, order_.begin() + std::ssize(out), [this](int left, int right) {
    return ranks_[left] != ranks_[right] ? ranks_[left] > ranks_[right] : left < right;
  });
  for (size_t i = 0; i < out.size(); ++i) out[i] = {order_[i], scores_[order_[i]]};
}

double RowScorer::OwnScore(double score) const {
  return policy_.scores.score_kind == ScoreKind::kLogit ? Sigmoid(score) : score;
}

std::span<double> RowScorer::Logits(std::span<const double> row) {
  const bool given = policy_.scores.score_kind == ScoreKind::kLogit;
  if (policy_.scores.layout == Layout::kOneScore) {
    Pair(row[0], given ? 0 : 1 - row[0]);
  } else {
    std::ranges::copy(row, logits_.begin());
  }
  if (!given) {
    for (double& value : logits_) value = std::log(std::max(value, kLeastProbability));
  }
  return logits_;
}

std::span<double> RowScorer::Pair(double own, double other) {
  logits_[policy_.scores.scored_class] = own;
  logits_[1 - policy_.scores.scored_class] = other;
  return logits_;
}

void RowScorer::ScoreClasses(std::span<const double> row) {
  if (policy_.calibration || policy_.scores.score_kind == ScoreKind::kLogit) {
    ranks_ = Logits(row);
    if (const auto& calibration = policy_.calibration) {
      constexpr double kLargest = std::numeric_limits<double>::max();
      for (size_t i = 0; i < logits_.size(); ++i) {
        logits_[i] = std::clamp(logits_[i] / calibration->temperature + calibration->bias[i],
                                -kLargest, kLargest);
      }
    }
    Softmax(logits_, probabilities_);
    scores_ = probabilities_;
  } else if (policy_.scores.layout == Layout::kScorePerClass) {
    // Not one from the other, which would stall on the store just made.
    ranks_ = row;
    scores_ = row;
  } else {
    const double other = policy_.scores.score_kind == ScoreKind::kRaw ? -row[0] : 1 - row[0];
    ranks_ = Pair(row[0], other);
    probabilities_[policy_.scores.scored_class] = row[0];
    probabilities_[1 - policy_.scores.scored_class] = RoundTo(type_, other);
    scores_ = probabilities_;
  }
}

ScoreType ComparedType(const Policy& policy, ScoreType type) {
  const bool computed = policy.calibration || policy.scores.score_kind == ScoreKind::kLogit;
  return computed ? ScoreType::kFloat64 : type;
}

}  // namespace neural::policy
