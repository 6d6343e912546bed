// How often the intervals of `compare` cover the true difference, where it does not resample.

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "compare/differences.h"
#include "neural/core/random.h"

namespace neural::metrics {
namespace {

struct Population {
  const char* name;
  double middle;     // The log-odds of a typical row.
  bool own_answers;  // As in the top1 view, where each model has its own positives.
  double rounding;   // Scores are multiples of this, or 0.
};

double Normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.Uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.Uniform());
}

// A sees each row's log-odds with a little noise, and B with more.
std::array<std::vector<RankedRow>, 2> Draw(const Population& population, size_t rows,
                                           uint64_t seed) {
  Random random(seed);
  std::array<std::vector<double>, 2> ranks;
  std::array<std::vector<uint8_t>, 2> positive;
  for (size_t row = 0; row < rows; ++row) {
    const double odds = population.middle + 1.5 * Normal(random);
    const bool label = random.Uniform() < 1 / (1 + std::exp(-odds));
    for (const size_t model : {0, 1}) {
      double score = odds + (model == 0 ? 0.3 : 0.6) * Normal(random);
      if (population.rounding > 0) score = std::round(score / population.rounding);
      ranks[model].push_back(population.own_answers ? std::abs(score) : score);
      positive[model].push_back(population.own_answers ? (score > 0) == label : label);
    }
  }
  return {RankRows(ranks[0], positive[0]), RankRows(ranks[1], positive[1])};
}

std::array<Interval, 4> IntervalsOf(const Population& population, size_t rows, uint64_t seed) {
  const auto [a, b] = Draw(population, rows, seed);
  const AreaTests tests = PairedInfluence(a, b);
  return {tests.average_precision.interval, tests.roc_auc.interval, tests.aurc.interval,
          tests.augrc.interval};
}

// The truth is taken from 400 times as many rows, which leaves it a twentieth of a sample's error.
void PrintCoverage(const Population& population, size_t rows, size_t samples, ThreadPool& pool) {
  const std::array<Interval, 4> truth = IntervalsOf(population, 400 * rows, 0);
  std::vector<std::array<Interval, 4>> found(samples);
  pool.ParallelFor(samples, [&](size_t i) { found[i] = IntervalsOf(population, rows, i + 1); });
  fmt::print("| {} |", population.name);
  for (size_t area = 0; area < truth.size(); ++area) {
    const double middle = (truth[area].lower + truth[area].upper) / 2;
    size_t covered = 0;
    for (const auto& one : found) covered += one[area].lower <= middle && middle <= one[area].upper;
    fmt::print(" {:.1f}% |", 100 * Ratio(covered, samples));
  }
  fmt::print("\n");
}

void PrintTable(size_t samples) {
  ThreadPool pool;
  fmt::print("| {} samples of {} rows | average_precision | roc_auc | aurc | augrc |\n", samples,
             kMostBootstrapRows + 1);
  fmt::print("| --- | --- | --- | --- | --- |\n");
  for (const Population& population :
       {Population{"half positive", 0, false, 0}, Population{"2% positive", -4.9, false, 0},
        Population{"0.2% positive", -7.3, false, 0},
        Population{"2% positive, a dozen distinct scores", -4.9, false, 1},
        Population{"top1 view, 90% right", 3, true, 0}}) {
    PrintCoverage(population, kMostBootstrapRows + 1, samples, pool);
  }
}

}  // namespace
}  // namespace neural::metrics

int main(int argc, char** argv) {
  neural::metrics::PrintTable(argc > 1 ? std::stoul(argv[1]) : 2000);
}
