#include "measure/slices/part_counter.h"

#include <algorithm>
#include <limits>

#include "core/score_type.h"
#include "measure/tally/curve_tally.h"
#include "measure/tally/threshold_counter.h"

namespace neural::metrics {
namespace {

std::vector<WeightedOutcomes> CountAtCuts(const Ranking& ranking, std::span<const double> falling) {
  std::vector<WeightedOutcomes> counts;
  counts.reserve(falling.size());
  WeightedOutcomes above;
  ranking.VisitGroups([&](std::span<const Group> groups) {
    for (const Group& group : groups) {
      while (counts.size() < falling.size() && !(group.score >= falling[counts.size()])) {
        counts.push_back(above);
      }
      above.true_positives += group.positives;
      above.false_positives += group.negatives;
    }
  });
  counts.resize(falling.size(), above);
  for (WeightedOutcomes& at : counts) {
    at.false_negatives = above.true_positives - at.true_positives;
    at.true_negatives = above.false_positives - at.false_positives;
  }
  return counts;
}

// The ranks that accept as many rows as each of `counts`. NaN, which no rank reaches, for none.
std::vector<double> RanksThatAccept(const Ranking& ranking,
                                    std::span<const WeightedOutcomes> counts) {
  const auto none = std::ranges::count(counts, 0.0, &WeightedOutcomes::accepted);
  std::vector<double> ranks(none, kUndefined);
  // Weights that are summed in another order differ in their last bits.
  constexpr double kSlack = 1 + 1e-12;
  double accepted = 0;
  ranking.VisitGroups([&](std::span<const Group> groups) {
    for (const Group& group : groups) {
      accepted += group.positives + group.negatives;
      while (ranks.size() < counts.size() && accepted * kSlack >= counts[ranks.size()].accepted()) {
        ranks.push_back(group.score);
      }
    }
  });
  ranks.resize(counts.size(), -std::numeric_limits<double>::infinity());
  return ranks;
}

}  // namespace

PartCounter::PartCounter(const Evaluation& evaluation, std::span<const double> falling) {
  for (const double threshold : falling) cuts_.push_back(RoundTo(evaluation.score_type, threshold));
  if (evaluation.score_kind != ScoreKind::kLogit) return;
  // Parts are ranked by log-odds. Turning a threshold into those would round, and could lose the
  // row that lies exactly on it.
  const CurveTally& whole = *evaluation.rankings;
  cuts_ = RanksThatAccept(whole.view_by_rank(), CountAtCuts(whole.view_by_score(), cuts_));
}

std::vector<WeightedOutcomes> PartCounter::Count(const Slice& part) const {
  return CountAtCuts(*part.ranking, cuts_);
}

std::vector<ThresholdFigures> Evaluation::At(double threshold, std::span<const Slice> parts) const {
  At(threshold);  // Throws for a threshold that cannot be counted.
  std::vector<ThresholdFigures> figures;
  figures.reserve(parts.size());
  const auto known = std::ranges::find(thresholds, threshold, &ThresholdFigures::threshold);
  if (known != thresholds.end()) {
    for (const Slice& part : parts) figures.push_back(part.thresholds[known - thresholds.begin()]);
    return figures;
  }
  const PartCounter counter(*this, std::span(&threshold, 1));
  for (const Slice& part : parts) {
    const WeightedOutcomes counts = counter.Count(part)[0];
    // The tags of one row are not independent, so counts that pool them have no interval.
    const bool pools_tags = counts.rows() != static_cast<double>(part.rows);
    figures.push_back(DescribeThreshold(threshold, counts, weighted_rows || pools_tags));
  }
  return figures;
}

}  // namespace neural::metrics
