#include "measure/tally/threshold_counter.h"

#include <algorithm>
#include <cmath>

#include "core/score_type.h"
#include "measure/base/binomial.h"

namespace neural::metrics {

ThresholdCounter::ThresholdCounter(std::span<const double> thresholds, ScoreType type)
    : type_(type),
      given_(thresholds.begin(), thresholds.end()),
      rows_(2 * (thresholds.size() + 1)) {
  for (const double threshold : thresholds) {
    if (std::isnan(threshold)) throw Error("A threshold is NaN.");
    ascending_.push_back(RoundTo(type, threshold));
  }
  std::ranges::sort(ascending_);
}

size_t ThresholdCounter::Reached(double score) const {
  // For a few thresholds, trying all is faster than a search that mispredicts its branches.
  constexpr size_t kFew = 32;
  if (ascending_.size() > kFew) {
    return std::ranges::upper_bound(ascending_, score) - ascending_.begin();
  }
  size_t reached = 0;
  for (const double threshold : ascending_) reached += static_cast<size_t>(score >= threshold);
  return reached;
}

void ThresholdCounter::Add(std::span<const double> scores, std::span<const uint8_t> positive,
                           std::span<const double> weights) {
  for (size_t row = 0; row < scores.size(); ++row) {
    rows_[2 * Reached(scores[row]) + positive[row]] += weights.empty() ? 1 : weights[row];
  }
}

void ThresholdCounter::Merge(const ThresholdCounter& other) {
  for (size_t i = 0; i < rows_.size(); ++i) rows_[i] += other.rows_[i];
}

void ThresholdCounter::Transfer(Archive& archive) {
  archive.Bytes(std::span(rows_));
  for (const double rows : rows_) Archive::Require(rows >= 0);
}

WeightedOutcomes ThresholdCounter::At(double threshold) const {
  const size_t needed = Reached(RoundTo(type_, threshold));
  WeightedOutcomes outcomes;
  for (size_t reached = 0; reached <= ascending_.size(); ++reached) {
    const bool accepted = reached >= needed;
    (accepted ? outcomes.false_positives : outcomes.true_negatives) += rows_[2 * reached];
    (accepted ? outcomes.true_positives : outcomes.false_negatives) += rows_[2 * reached + 1];
  }
  return outcomes;
}

std::vector<ThresholdFigures> ThresholdCounter::Describe(bool weighted) const {
  std::vector<ThresholdFigures> figures;
  figures.reserve(given_.size());
  for (const double threshold : given_) {
    figures.push_back(DescribeThreshold(threshold, At(threshold), weighted));
  }
  return figures;
}

ThresholdFigures DescribeThreshold(double threshold, const WeightedOutcomes& outcomes,
                                   bool weighted) {
  // Beyond 2^53 a count is no longer exact; only a forged saved evaluator gets there.
  if (weighted || outcomes.rows() > 0x1p53) return {threshold, outcomes};
  const int64_t true_positives = std::llround(outcomes.true_positives);
  return {threshold, outcomes, ExactInterval(true_positives, std::llround(outcomes.accepted())),
          ExactInterval(true_positives, std::llround(outcomes.positives()))};
}

}  // namespace neural::metrics
