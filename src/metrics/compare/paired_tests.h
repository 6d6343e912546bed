#pragma once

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

struct BootstrapResult {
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
BootstrapResult PairedBootstrap(std::span<const RankedRow> a, std::span<const RankedRow> b,
                                ThreadPool& pool, const Progress& progress = {});

}  // namespace neural::metrics
