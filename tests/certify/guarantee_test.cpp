#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "neural/core/random.h"
#include "neural/metrics/threshold.h"

namespace neural::metrics {
namespace {

constexpr int kSimulatedSamples = 600;
constexpr int kSimulatedRows = 300;
constexpr double kSimulatedTarget = 0.9;

// 5% and two and a half standard errors.
const double kMostMisses = 0.05 + 2.5 * std::sqrt(0.05 * 0.95 / kSimulatedSamples);

// Equally likely scores 0, -1, -2 and so on, each with a known chance of being negative.
class KnownPopulation {
 public:
  // `error_rate` is given the share of rows that score higher.
  KnownPopulation(size_t scores, const std::function<double(double)>& error_rate) {
    for (size_t i = 0; i < scores; ++i) {
      error_rates_.push_back(error_rate(Ratio(i, scores)));
      Append(truth_, i, 1 - error_rates_[i], error_rates_[i]);
    }
  }

  struct Record {
    double misses = 0;    // The share of samples whose threshold is truly below the target.
    double coverage = 0;  // On average; no threshold counts as 0.
  };

  Record Simulate(Goal goal, bool empirical = false) const {
    const ThresholdTarget target{goal, kSimulatedTarget, 0.95, empirical, 1, 1, false};
    Record record;
    for (int seed = 0; seed < kSimulatedSamples; ++seed) {
      const ThresholdChoice choice = ChooseThreshold(Sample(seed), target);
      if (!choice.met()) continue;
      const WeightedOutcomes truly = truth_.At(static_cast<size_t>(-choice.threshold));
      const double reached = goal == Goal::kPrecision ? truly.precision() : truly.recall();
      record.misses += reached < kSimulatedTarget ? 1.0 / kSimulatedSamples : 0;
      record.coverage += truly.coverage() / kSimulatedSamples;
    }
    return record;
  }

 private:
  static void Append(Curve& curve, size_t index, double positives, double negatives) {
    curve.thresholds.push_back(-static_cast<double>(index));
    curve.true_positives.push_back(curve.positives() + positives);
    curve.false_positives.push_back(curve.negatives() + negatives);
  }

  Curve Sample(uint64_t seed) const {
    Random random(seed);
    std::vector<double> rows(error_rates_.size());
    std::vector<double> errors(rows.size());
    for (int row = 0; row < kSimulatedRows; ++row) {
      const size_t i = random.Below(rows.size());
      ++rows[i];
      if (random.Uniform() < error_rates_[i]) ++errors[i];
    }
    Curve curve;
    for (size_t i = 0; i < rows.size(); ++i) {
      if (rows[i] > 0) Append(curve, i, rows[i] - errors[i], errors[i]);
    }
    return curve;
  }

  std::vector<double> error_rates_;
  Curve truth_;
};

TEST(Guarantee, HoldsAndIsNearlySpentWherePrecisionIsFlatJustBelowTheTarget) {
  const KnownPopulation flat(200, [](double) { return 0.1001; });
  const double misses = flat.Simulate(Goal::kPrecision).misses;
  EXPECT_LE(misses, kMostMisses);
  EXPECT_GE(misses, 0.015);
  EXPECT_GE(flat.Simulate(Goal::kPrecision, true).misses, 0.9);
}

TEST(Guarantee, HoldsWithTies) {
  // Precision by score: 0.99, 0.96, 0.93, 0.8975, 0.818.
  const KnownPopulation tied(
      5, [](double above) { return above < 0.5 ? 0.01 + 0.3 * above : (above < 0.7 ? 0.2 : 0.5); });
  const auto [misses, coverage] = tied.Simulate(Goal::kPrecision);
  EXPECT_LE(misses, kMostMisses);
  EXPECT_GE(coverage, 0.25);
}

TEST(Guarantee, HoldsWhereTheMostConfidentRowsAreTheWorst) {
  const KnownPopulation humped(
      100, [](double above) { return above < 0.05 ? 0.3 : (above < 0.7 ? 0.005 : 0.5); });
  const auto [misses, coverage] = humped.Simulate(Goal::kPrecision);
  EXPECT_LE(misses, kMostMisses);
  EXPECT_GE(coverage, 0.6);
}

TEST(Guarantee, HoldsForRecall) {
  const KnownPopulation rising(200, [](double above) { return 0.3 * above; });
  const double misses = rising.Simulate(Goal::kRecall).misses;
  EXPECT_LE(misses, kMostMisses);
  EXPECT_GE(misses, 0.01);
  EXPECT_GE(rising.Simulate(Goal::kRecall, true).misses, 0.3);
}

}  // namespace
}  // namespace neural::metrics
