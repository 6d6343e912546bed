#include "neural/metrics/curve.h"

#include <fmt/format.h>

#include <cmath>
#include <deque>

#include "core/os/machine.h"
#include "measure/ranking/exact_ranking.h"
#include "measure/rows/batch_checks.h"

namespace neural::metrics {
namespace {

void RefuseNanScores(const ScoreMatrix& scores) {
  ForEachScore(scores, [](size_t row, double score) {
    if (std::isnan(score)) throw Error(fmt::format("The score of row {} is NaN.", row + 1));
  });
}

void CheckScoredRows(const ScoredRows& rows) {
  if (rows.scores.columns != 1 && rows.scores.rows > 0) {
    throw Error(fmt::format("A curve takes one score a row, not {}.", rows.scores.columns));
  }
  CheckLength("scores", rows.scores.rows, rows.positive.size());
  if (!rows.weights.empty()) CheckWeights(rows.weights, rows.positive.size());
}

// Keys that cut the rows into `parts` of about equal size, highest first, from an even sample.
template <typename Score>
std::vector<kernels::SortKey<Score>> ChooseCuts(const ScoreMatrix& scores, size_t parts) {
  constexpr size_t kSample = 4096;
  std::vector<kernels::SortKey<Score>> sample;
  std::vector<kernels::SortKey<Score>> cuts;
  if (scores.rows < 8 * kSample) return cuts;
  for (size_t i = 0; i < kSample; ++i) {
    const size_t row = i * (scores.rows / kSample);
    double score = 0;
    scores.CopyRows(row, row + 1, std::span(&score, 1));
    if (!std::isnan(score)) sample.push_back(kernels::ToSortKey(static_cast<Score>(score)));
  }
  kernels::SortKeys(sample);
  for (size_t part = parts - 1; part > 0 && !sample.empty(); --part) {
    const auto cut = sample[part * sample.size() / parts];
    if (cuts.empty() || cut < cuts.back()) cuts.push_back(cut);
  }
  return cuts;
}

// Each thread picks its own range of scores out of all rows and sorts it, so nothing is left to
// merge. Past a few threads, reading every row that often would cost more than it saves.
template <typename Score>
std::deque<ExactRanking<Score>> RankInParts(const ScoredRows& rows, ThreadPool& pool) {
  constexpr size_t kMostParts = 8;
  std::deque<ExactRanking<Score>> parts;
  auto highest = std::numeric_limits<kernels::SortKey<Score>>::max();
  for (const auto cut : ChooseCuts<Score>(rows.scores, std::min(pool.threads(), kMostParts))) {
    parts.emplace_back(cut, highest);
    highest = cut - 1;
  }
  parts.emplace_back(0, highest);
  pool.ParallelFor(parts.size(), [&](size_t part) {
    parts[part].Add(rows);
    parts[part].Sort();
    if (!parts[part].AllAreNumbers()) RefuseNanScores(rows.scores);
  });
  return parts;
}

template <typename Score>
Areas ExactAreas(const ScoredRows& rows, ThreadPool& pool) {
  const std::deque<ExactRanking<Score>> parts = RankInParts<Score>(rows, pool);
  std::vector<size_t> positives_above = {0};
  std::vector<size_t> negatives_above = {0};
  for (const auto& part : parts) {
    positives_above.push_back(positives_above.back() + part.positives());
    negatives_above.push_back(negatives_above.back() + part.negatives());
  }
  // Most positives are in the highest part, so each part is shared out again.
  constexpr size_t kShares = 8;
  std::vector<typename ExactRanking<Score>::Sums> sums(parts.size() * kShares);
  pool.ParallelFor(sums.size(), [&](size_t task) {
    const size_t i = task / kShares;
    const auto cut = [&](size_t share) { return parts[i].positives() * share / kShares; };
    sums[task] = parts[i].SumOverPositives(cut(task % kShares), cut(task % kShares + 1),
                                           positives_above[i], negatives_above[i]);
  });
  double precision = 0;
  double outranked = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    const double negatives_below = negatives_above.back() - negatives_above[i + 1];
    outranked += parts[i].positives() * negatives_below;
  }
  for (const auto& sum : sums) {
    precision += sum.precision;
    outranked += sum.outranked;
  }
  return AreasFromSums(precision, outranked, positives_above.back(), negatives_above.back());
}

template <typename Score>
Curve ExactCurve(const ScoredRows& rows, ThreadPool& pool) {
  Curve curve;
  for (auto* column : {&curve.thresholds, &curve.true_positives, &curve.false_positives}) {
    column->reserve(rows.scores.rows + 1);  // Callers often add the point that accepts nothing.
    PreferHugePages(column->data(), column->capacity() * sizeof(double));
  }
  for (const auto& part : RankInParts<Score>(rows, pool)) part.AppendTo(curve);
  return curve;
}

std::unique_ptr<Ranking> RankWithWeights(const ScoredRows& rows) {
  RefuseNanScores(rows.scores);
  std::unique_ptr<Ranking> ranking = MakeWeightedRanking();
  ranking->Add(rows);
  ranking->Sort();
  return ranking;
}

}  // namespace

Curve ComputeCurve(const ScoredRows& rows, ThreadPool& pool) {
  CheckScoredRows(rows);
  if (rows.weights.empty()) {
    return rows.scores.type == ScoreType::kFloat64 ? ExactCurve<double>(rows, pool)
                                                   : ExactCurve<float>(rows, pool);
  }
  Curve curve;
  RankWithWeights(rows)->AppendTo(curve);
  return curve;
}

Areas ComputeAreas(const ScoredRows& rows, ThreadPool& pool) {
  CheckScoredRows(rows);
  if (!rows.weights.empty()) return RankWithWeights(rows)->ComputeAreas().areas;
  return rows.scores.type == ScoreType::kFloat64 ? ExactAreas<double>(rows, pool)
                                                 : ExactAreas<float>(rows, pool);
}

}  // namespace neural::metrics
