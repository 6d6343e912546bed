#include "neural/metrics/threshold.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "certify/bounds/band.h"
#include "measure/base/binomial.h"
#include "neural/core/error.h"
#include "neural/core/random.h"

namespace neural::metrics {
namespace {

using Cause = Shortfall::Cause;

// Rows 1..count, each with a confidence and a right or wrong answer.
struct NumberedRows {
  int count;
  std::function<double(int)> confidence;
  std::function<bool(int)> wrong;

  Curve ToCurve(uint64_t shuffle_seed = 0) const {
    std::vector<int> order(count);
    for (int i = 0; i < count; ++i) order[i] = i + 1;
    if (shuffle_seed != 0) Random(shuffle_seed).Shuffle(std::span(order));
    std::vector<double> scores;
    std::vector<uint8_t> positive;
    for (const int i : order) {
      scores.push_back(confidence(i));
      positive.push_back(wrong(i) ? 0 : 1);
    }
    ThreadPool pool(1);
    return ComputeCurve({ScoreMatrix::Of(scores, 1), positive}, pool);
  }
};

std::function<double(int)> FallingFrom(int steps) {
  return [steps](int i) { return static_cast<double>(steps - i) / steps; };
}

bool NeverWrong(int /*row*/) { return false; }

struct KnownAnswer {
  const char* name;
  NumberedRows rows;
  double target;
  double for_precision;  // The thresholds; undefined for none.
  double accepted;
  double errors;
  double for_recall;
};

std::vector<KnownAnswer> KnownAnswers() {
  const auto tenth_of_tail = [](int i) { return i > 1500 && i % 10 == 0; };
  const auto also_the_top = [=](int i) { return tenth_of_tail(i) || i <= 5; };
  const auto five_levels = [](int i) { return (10 - std::floor((i - 1) / 400.0)) / 10; };
  const auto eighth_of_tail = [](int i) { return i > 1500 && i % 8 == 0; };
  const auto all_tied = [](int) { return 1.0; };
  const auto last_twenty = [](int i) { return i > 1980; };
  const auto quarter_of_tail = [](int i) { return i > 60 && i % 4 == 0; };
  return {
      {"one row short", {298, FallingFrom(1000), NeverWrong}, 0.99, kUndefined, 0, 0, kUndefined},
      {"just enough", {299, FallingFrom(1000), NeverWrong}, 0.99, 0.701, 299, 0, 0.701},
      {"a poor tail", {2000, FallingFrom(2000), tenth_of_tail}, 0.99, 0.2155, 1569, 6, 0.007},
      {"a poor top", {2000, FallingFrom(2000), also_the_top}, 0.99, 0.2405, 1519, 6, 0.007},
      {"ties", {2000, five_levels, eighth_of_tail}, 0.99, 0.8, 1200, 0, 0.6},
      {"one tie", {2000, all_tied, last_twenty}, 0.99, kUndefined, 0, 0, 1.0},
      {"a low target", {100, FallingFrom(100), quarter_of_tail}, 0.9, 0.33, 67, 1, 0.06}};
}

void ExpectCertified(const ThresholdChoice& choice, double threshold) {
  EXPECT_EQ(choice.guaranteed(), !std::isnan(threshold));
  EXPECT_EQ(std::isnan(choice.threshold), std::isnan(threshold));
  EXPECT_TRUE(!choice.met() || choice.threshold == threshold) << choice.threshold;
}

TEST(Threshold, GivesTheKnownAnswersInAnyRowOrder) {
  for (const KnownAnswer& known : KnownAnswers()) {
    for (const uint64_t shuffle_seed : {0, 1, 2}) {
      SCOPED_TRACE(known.name);
      const Curve curve = known.rows.ToCurve(shuffle_seed);
      const ThresholdChoice precise = ChooseThreshold(curve, {Goal::kPrecision, known.target});
      ExpectCertified(precise, known.for_precision);
      EXPECT_EQ(precise.outcomes.accepted(), known.accepted);
      EXPECT_EQ(precise.outcomes.false_positives, known.errors);
      ExpectCertified(ChooseThreshold(curve, {Goal::kRecall, known.target}), known.for_recall);
    }
  }
}

TEST(Threshold, RecallTakesTheKnownOrderStatistic) {
  EXPECT_EQ(MostSuccessesInTail(298, 0.01, 0.05) + 1, 0);
  EXPECT_EQ(MostSuccessesInTail(299, 0.01, 0.05) + 1, 1);
  EXPECT_EQ(MostSuccessesInTail(1937, 0.01, 0.05) + 1, 12);
  for (const int positives : {1945, 1950, 1980}) {
    EXPECT_EQ(MostSuccessesInTail(positives, 0.01, 0.05) + 1, 13);
  }
  EXPECT_EQ(MostSuccessesInTail(90, 0.1, 0.05) + 1, 5);
}

void ExpectBandSteps(const ErrorBand& band, const std::vector<int64_t>& steps) {
  for (int64_t errors = 0; errors < std::ssize(steps); ++errors) {
    EXPECT_EQ(band.Tolerated(steps[errors] - 1), errors - 1);
    EXPECT_EQ(band.Tolerated(steps[errors]), errors);
  }
}

TEST(ErrorBand, StepsUpWhereItIsKnownTo) {
  const ErrorBand small(1000, 0.99, 0.05, 1000);
  ExpectBandSteps(small, {351, 594, 782, 949});
  EXPECT_EQ(small.Tolerated(1000), 3);
  EXPECT_NEAR(small.spent(), 0.048665500, 1e-9);

  const ErrorBand large(10000, 0.99, 0.05, 10000);
  ExpectBandSteps(large, {453, 731, 940});
  EXPECT_EQ(large.Tolerated(10000), 76);
  EXPECT_NEAR(large.spent(), 0.049885741, 1e-9);
}

TEST(ErrorBand, SpendsTheChanceOfAllFlipsThatEverComeWithinIt) {
  constexpr int kRows = 12;
  const ErrorBand band(kRows, 0.4, 0.2, kRows);
  double within = 0;
  for (unsigned flips = 0; flips < 1U << kRows; ++flips) {
    int errors = 0;
    bool crossed = false;
    for (int row = 0; row < kRows; ++row) {
      errors += static_cast<int>(flips >> row & 1U);
      crossed = crossed || errors <= band.Tolerated(row + 1);
    }
    if (crossed) within += std::pow(0.6, errors) * std::pow(0.4, kRows - errors);
  }
  EXPECT_NEAR(band.spent(), within, 1e-12);
  EXPECT_GT(within, 0.15);
  EXPECT_LE(within, 0.2);
}

TEST(Threshold, AboveAMillionRowsTakesTheUnionBound) {
  // By scipy.stats.binom: at a tail of 0.05 / 100,001, five million rows may hold 48914 errors.
  const auto chosen_with = [](double errors) {
    const Curve curve{{0.9, 0.5, 0.1}, {1e4, 5e6 - errors, 9e6}, {0, errors, 1e6}};
    return ChooseThreshold(curve, {.value = 0.99}).threshold;
  };
  EXPECT_EQ(chosen_with(48914), 0.5);
  EXPECT_EQ(chosen_with(48914 + 1), 0.9);
}

// Precision by point: 1, 1/2, 2/3, 3/4, 3/5, 3/6. Recall: 1/3, 1/3, 2/3, 1, 1, 1.
Curve SixRowCurve() {
  return {{0.9, 0.8, 0.7, 0.6, 0.5, 0.4}, {1, 1, 2, 3, 3, 3}, {0, 1, 1, 1, 2, 3}};
}

ThresholdChoice ChooseByCost(const Curve& curve, double false_positive, double false_negative) {
  return ChooseThreshold(curve, {.goal = Goal::kCost,
                                 .false_positive_cost = false_positive,
                                 .false_negative_cost = false_negative});
}

TEST(Threshold, ReadsEmpiricalTargetsOffTheCurve) {
  const auto read = [](Goal goal, double value) {
    const ThresholdChoice choice =
        ChooseThreshold(SixRowCurve(), {.goal = goal, .value = value, .empirical = true});
    EXPECT_FALSE(choice.guaranteed());
    return choice.threshold;
  };
  EXPECT_EQ(read(Goal::kPrecision, 0.75), 0.6);
  EXPECT_EQ(read(Goal::kPrecision, 0.76), 0.9);
  EXPECT_EQ(read(Goal::kPrecision, 1), 0.9);
  EXPECT_EQ(read(Goal::kRecall, 0.3), 0.9);
  EXPECT_EQ(read(Goal::kRecall, 0.5), 0.7);
  EXPECT_EQ(read(Goal::kRecall, 1), 0.6);
}

TEST(Threshold, FindsTheBestF1AndTheLeastCost) {
  const ThresholdChoice best = ChooseThreshold(SixRowCurve(), {Goal::kBestF1});
  EXPECT_EQ(best.outcomes, (WeightedOutcomes{3, 1, 2, 0}));
  EXPECT_FALSE(best.guaranteed());
  EXPECT_EQ(ChooseByCost(SixRowCurve(), 1, 1).threshold, 0.6);
  EXPECT_EQ(ChooseByCost(SixRowCurve(), 5, 1).threshold, 0.9);
  EXPECT_EQ(ChooseByCost(SixRowCurve(), 2, 1).threshold, 0.9);  // 0.6 costs 2 as well.
}

TEST(Threshold, SaysWhenAcceptingNothingIsCheapest) {
  const Curve wrong_on_top{{0.9, 0.5}, {0, 2}, {1, 1}};
  const ThresholdChoice choice = ChooseByCost(wrong_on_top, 3, 1);
  ASSERT_FALSE(choice.met());
  EXPECT_EQ(choice.shortfall->cause, Cause::kNothingIsCheaper);
  EXPECT_EQ(choice.target.CostOf(choice.outcomes), 2);
  EXPECT_EQ(choice.shortfall->closest->threshold, 0.5);
  EXPECT_EQ(ChooseByCost(wrong_on_top, 2, 1).threshold, 0.5);
}

TEST(Threshold, WithoutPositivesThereIsNoRecallOrF1) {
  const Curve none{{0.5}, {0}, {400}};
  EXPECT_EQ(ChooseThreshold(none, {Goal::kBestF1}).shortfall->cause, Cause::kNoPositives);
  EXPECT_EQ(ChooseThreshold(none, {.goal = Goal::kRecall, .empirical = true}).shortfall->cause,
            Cause::kNoPositives);
  for (const Goal goal : {Goal::kPrecision, Goal::kRecall}) {
    const Shortfall shortfall = *ChooseThreshold(none, {goal}).shortfall;
    EXPECT_FALSE(shortfall.certifiable_target);
    EXPECT_FALSE(shortfall.rows_needed);
  }
}

TEST(Threshold, RefusesTargetsOutOfRange) {
  for (const double value : {0.0, 1.0, -0.5, 99.0, kUndefined}) {
    EXPECT_THROW(ChooseThreshold(SixRowCurve(), {Goal::kPrecision, value}), Error) << value;
    EXPECT_THROW(ChooseThreshold(SixRowCurve(), {Goal::kRecall, value}), Error) << value;
    EXPECT_THROW(ChooseThreshold(SixRowCurve(), {.level = value}), Error) << value;
  }
  EXPECT_THROW(ChooseThreshold(SixRowCurve(), {.level = 0.5}), Error);
  for (const double cost : {0.0, -1.0, kUndefined, HUGE_VAL}) {
    EXPECT_THROW(ChooseByCost(SixRowCurve(), cost, 0), Error) << cost;
  }
  EXPECT_THROW(ChooseThreshold(Curve{}, {}), Error);
}

TEST(Shortfall, NamesTheMinimumOfRows) {
  for (const auto& [target, minimum] :
       {std::pair{0.9, 29}, {0.95, 59}, {0.99, 299}, {0.999, 2995}}) {
    for (const Goal goal : {Goal::kPrecision, Goal::kRecall}) {
      const auto flawless = [](double rows) { return Curve{{1}, {rows}, {0}}; };
      const Shortfall shortfall = *ChooseThreshold(flawless(minimum - 1), {goal, target}).shortfall;
      EXPECT_EQ(shortfall.cause, Cause::kTooFewRows);
      EXPECT_EQ(shortfall.minimum_rows, minimum);
      EXPECT_GE(shortfall.rows_needed, minimum);
      EXPECT_TRUE(ChooseThreshold(flawless(minimum), {goal, target}).guaranteed());
    }
  }
}

TEST(Shortfall, NamesTheBestPrecisionSeen) {
  const Curve curve{{0.9, 0.8, 0.7}, {90, 485, 900}, {10, 15, 100}};
  const Shortfall shortfall = *ChooseThreshold(curve, {.value = 0.99}).shortfall;
  EXPECT_EQ(shortfall.cause, Cause::kNeverReached);
  EXPECT_EQ(shortfall.closest->threshold, 0.8);
  EXPECT_FALSE(shortfall.rows_needed);
}

TEST(Shortfall, PlansTheRowsThatItWouldTake) {
  const auto needed = [](double right, double wrong) {
    return ChooseThreshold(Curve{{1}, {right}, {wrong}}, {.value = 0.99}).shortfall->rows_needed;
  };
  // ((2.4 sqrt(a) + 0.84 sqrt(e)) / (a - e))^2 at a = 1% is 3,586 for e = 0.5%, 24,827 for 0.8%.
  EXPECT_EQ(needed(995, 5), 3600);
  EXPECT_EQ(needed(992, 8), 25000);
  EXPECT_EQ(needed(990, 10), std::nullopt);
}

TEST(Shortfall, PlansNothingFromAHandfulOfAcceptedRows) {
  const Curve curve{{0.9, 0.1}, {12, 500}, {0, 500}};
  const Shortfall shortfall = *ChooseThreshold(curve, {.value = 0.99}).shortfall;
  EXPECT_EQ(shortfall.cause, Cause::kShortOfEvidence);
  EXPECT_FALSE(shortfall.rows_needed);
}

NumberedRows RowsOfRisingRisk(uint64_t seed) {
  const int count = 40 + static_cast<int>(Random(seed).Below(600));
  return {count, [=](int i) { return -std::floor(i / static_cast<double>(1 + seed % 4)); },
          [=](int i) { return Random(seed, i).Uniform() < 0.02 + 0.1 * i / count; }};
}

TEST(Shortfall, ShowsTheStrongestCase) {
  int shown = 0;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const Curve curve = RowsOfRisingRisk(seed).ToCurve();
    const std::optional<Shortfall> shortfall = ChooseThreshold(curve, {.value = 0.95}).shortfall;
    if (!shortfall || shortfall->cause != Cause::kShortOfEvidence) continue;
    std::pair<double, double> strongest = {1, kUndefined};
    for (size_t point = 0; point < curve.size(); ++point) {
      if (curve.At(point).precision() < 0.95) continue;
      const double luck = BinomialCdf(ErrorsAt(curve, point), AcceptedAt(curve, point), 0.05);
      strongest = std::min(strongest, {luck, curve.thresholds[point]});
    }
    EXPECT_EQ(shortfall->closest->threshold, strongest.second);
    EXPECT_LT(*shortfall->tolerated_errors, shortfall->closest->outcomes.false_positives);
    EXPECT_GT(shortfall->rows_needed, RowsOf(curve));
    ++shown;
  }
  EXPECT_GE(shown, 10);
}

TEST(Shortfall, SuggestsTheHighestTargetThatDoesCertify) {
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const Curve curve = RowsOfRisingRisk(seed).ToCurve();
    for (const Goal goal : {Goal::kPrecision, Goal::kRecall}) {
      int best = 990;
      while (!ChooseThreshold(curve, {.goal = goal, .value = best / 1e3, .advise = false}).met()) {
        --best;
      }
      if (best == 990) continue;
      EXPECT_EQ(ChooseThreshold(curve, {goal, 0.99}).shortfall->certifiable_target, best / 1e3);
    }
  }
  // 0.05^(1/2000) = 0.99850...
  const Curve flawless{{1}, {2000}, {0}};
  EXPECT_EQ(ChooseThreshold(flawless, {.value = 0.9999}).shortfall->certifiable_target, 0.9985);
}

}  // namespace
}  // namespace neural::metrics
