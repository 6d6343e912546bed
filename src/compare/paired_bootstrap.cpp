#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "compare/paired_tests.h"
#include "neural/core/random.h"

namespace neural::metrics {
namespace {

// In the order of AreaTests.
using ResampledFigures = std::array<double, 4>;

// Measures both models on rows that are each drawn some number of times. The order of the rows is
// known, so a resample needs no sort.
class Resampler {
 public:
  Resampler(std::span<const RankedRow> a, std::span<const RankedRow> b)
      : a_(a), b_(b), harmonic_(a.size() + 1) {
    for (size_t k = 1; k <= a.size(); ++k) harmonic_[k] = harmonic_[k - 1] + Ratio<size_t>(1, k);
    whole_ = Differences(Draws(a.size(), 1));
  }

  // Draws again for a figure that a resample lacks, unless the whole lacks it too.
  ResampledFigures Resample(size_t index) const {
    Random random(kBootstrapSeed, index);
    ResampledFigures kept = {kUndefined, kUndefined, kUndefined, kUndefined};
    for (bool complete = false; !complete;) {
      Draws draws(a_.size());
      for (size_t i = 0; i < draws.size(); ++i) ++draws[random.Below(draws.size())];
      const ResampledFigures drawn = Differences(draws);
      complete = true;
      for (size_t i = 0; i < kept.size(); ++i) {
        if (std::isnan(kept[i])) kept[i] = drawn[i];
        if (std::isnan(kept[i]) && !std::isnan(whole_[i])) complete = false;
      }
    }
    return kept;
  }

 private:
  // Bytes keep a million rows in cache. A row is drawn 256 times with a chance below 1e-500.
  using Draws = std::vector<uint8_t>;

  ResampledFigures Differences(const Draws& draws) const {
    ResampledFigures differences = Measure(a_, draws);
    const ResampledFigures of_b = Measure(b_, draws);
    for (size_t i = 0; i < differences.size(); ++i) {
      differences[i] -= of_b[i];
      // Equal figures can differ by rounding, and the sign of that must not count as evidence.
      if (std::abs(differences[i]) < 1e-13) differences[i] = 0;
    }
    return differences;
  }

  // A third of the rows are not drawn, at random: the sums pass over them without a branch.
  ResampledFigures Measure(std::span<const RankedRow> ranked, const Draws& draws) const {
    int64_t rows = 0;  // Above the current tie, as are `errors`.
    int64_t errors = 0;
    int64_t tied = 0;
    int64_t tied_errors = 0;
    double precision_sum = 0;
    double risk_sum = 0;
    int64_t doubled_pairs = 0;
    int64_t doubled_errors = 0;
    for (const RankedRow& next : ranked) {
      tied += draws[next.row];
      tied_errors += next.positive ? 0 : draws[next.row];
      if (!next.ends_tie) continue;
      const int64_t tied_hits = tied - tied_errors;
      const int64_t hits = rows - errors;
      precision_sum += Ratio(tied_hits * (hits + tied_hits), std::max<int64_t>(rows + tied, 1));
      doubled_pairs += tied_errors * (2 * hits + tied_hits);
      doubled_errors += tied * (2 * errors + tied_errors);
      // The sum over j = 1..tied of (errors + j tied_errors / tied) / (rows + j).
      const double excess = Ratio(errors * tied - rows * tied_errors, std::max<int64_t>(tied, 1));
      risk_sum +=
          static_cast<double>(tied_errors) + excess * (harmonic_[rows + tied] - harmonic_[rows]);
      rows += std::exchange(tied, 0);
      errors += std::exchange(tied_errors, 0);
    }
    const int64_t positives = rows - errors;
    return {Ratio(precision_sum, static_cast<double>(positives)),
            Ratio(doubled_pairs, 2 * positives * errors), risk_sum / static_cast<double>(rows),
            Ratio(doubled_errors, 2 * rows * rows)};
  }

  std::span<const RankedRow> a_;
  std::span<const RankedRow> b_;
  std::vector<double> harmonic_;  // 1 + 1/2 + ... + 1/k.
  ResampledFigures whole_{};
};

Significance SignificanceOf(std::span<const ResampledFigures> resamples, size_t figure) {
  std::vector<double> sorted;
  sorted.reserve(resamples.size());
  for (const ResampledFigures& one : resamples) sorted.push_back(one[figure]);
  if (std::isnan(sorted.front())) return {};
  std::ranges::sort(sorted);
  const auto zeros = std::ranges::equal_range(sorted, 0.0);
  const size_t against = std::min(zeros.end() - sorted.begin(), sorted.end() - zeros.begin());
  const size_t tail = sorted.size() / 40;
  return {{sorted[tail - 1], sorted[sorted.size() - tail]},
          std::min(1.0, Ratio(2 * (1 + against), sorted.size() + 1))};
}

}  // namespace

AreaTests PairedBootstrap(std::span<const RankedRow> a, std::span<const RankedRow> b,
                          ThreadPool& pool, const Progress& progress) {
  const Resampler resampler(a, b);
  std::vector<ResampledFigures> resamples(kResamples);
  const size_t between_reports = 16 * pool.threads();
  for (size_t done = 0; done < kResamples; done += between_reports) {
    progress.Advance("resampling", Ratio(done, kResamples));
    pool.ParallelFor(std::min(between_reports, kResamples - done),
                     [&](size_t i) { resamples[done + i] = resampler.Resample(done + i); });
  }
  return {SignificanceOf(resamples, 0), SignificanceOf(resamples, 1), SignificanceOf(resamples, 2),
          SignificanceOf(resamples, 3)};
}

}  // namespace neural::metrics
