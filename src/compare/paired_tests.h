#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "neural/core/progress.h"
#include "neural/core/thread_pool.h"
#include "neural/metrics/evaluation.h"

// Tests of whether two models differ on the same unweighted rows. A difference is A less B, an
// interval has level 0.95, and a p-value is two-sided.

namespace neural::metrics {

struct Significance {
  Interval interval;
  double p_value = kUndefined;
};

// One model's rows from the highest rank down, each with its place in the input.
struct RankedRow {
  size_t row = 0;
  bool positive = false;
  bool ends_tie = false;  // The next row ranks lower, or there is none.
};
std::vector<RankedRow> RankRows(std::span<const double> ranks, std::span<const uint8_t> positive);

// Accuracy, from the rows that only one model gets right. The p-value is McNemar's exact one; the
// interval is Bonett and Price's, which is approximate.
Significance McNemar(int64_t only_a, int64_t only_b, int64_t rows);

// ROC AUC, where the same rows are positive for both. Undefined without two rows of each kind.
Significance DeLong(std::span<const RankedRow> a, std::span<const RankedRow> b);

// Rows counted by what each adds to a rate of A and of B: nothing, one to its whole alone, or one
// to its part too. For precision: not accepted, accepted and negative, accepted and positive.
enum RateRole : uint8_t { kOutside, kMiss, kHit };
inline RateRole RoleOf(bool in_whole, bool in_part) {
  return static_cast<RateRole>(static_cast<int>(in_whole) * (1 + static_cast<int>(in_part)));
}
using RateCells = std::array<std::array<int64_t, 3>, 3>;

// Two rates whose wholes are different rows, by the delta method. As in Bonett and Price's
// interval, one more row is added in favour of each model, so that few rows give a wide interval.
Significance RateDifference(RateCells cells);

struct AreaTests {
  Significance average_precision;
  Significance roc_auc;
  Significance aurc;
  Significance augrc;
};

inline constexpr size_t kResamples = 2000;

// Resample r draws its rows from Random(kBootstrapSeed, r), whichever thread runs it.
inline constexpr uint64_t kBootstrapSeed = 0;

// Percentile intervals from resamples that both models share. A figure that either model lacks on
// the whole of the rows stays undefined.
AreaTests PairedBootstrap(std::span<const RankedRow> a, std::span<const RankedRow> b,
                          ThreadPool& pool, const Progress& progress = {});

// For each row, by its place in the input, how fast each area changes with the row's weight. In the
// order of AreaTests.
using Influence = std::array<double, 4>;

// Adds `factor` times each row's influence to `sums`, and returns the areas.
Influence AddInfluences(std::span<const RankedRow> ranked, double factor,
                        std::span<Influence> sums);

// Sets each row's influence on the differences of the areas, and returns those differences.
Influence PairedInfluences(std::span<const RankedRow> a, std::span<const RankedRow> b,
                           std::span<Influence> rows);

// The variance of a difference is the sum of its squared influences (the infinitesimal jackknife):
// what the bootstrap tends to as rows grow many, in one pass. Where few rows make up most of that
// sum, as with rare positives, Student's t widens the interval.
AreaTests TestByInfluence(const Influence& differences, std::span<const Influence> rows);
AreaTests PairedInfluence(std::span<const RankedRow> a, std::span<const RankedRow> b);

}  // namespace neural::metrics
