// Rows that are no plain sample: the vectors of each method, and seeded simulations of its promise.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iostream>
#include <limits>
#include <string>
#include <vector>

#include "certify/bounds/limit.h"
#include "certify/choosing/one_side.h"
#include "certify/sample/sampling.h"
#include "neural/core/random.h"
#include "neural/metrics/certifier.h"
#include "support/error_message.h"

namespace neural::metrics {
namespace {

using ::testing::NanSensitiveDoubleEq;

Predictions NoAnswers() { return {.schema = {Layout::kCorrectness}, .score_columns = 1}; }

void AddAnswer(Predictions& rows, double confidence, bool right) {
  rows.scores.push_back(confidence);
  rows.labels.push_back(static_cast<int32_t>(right));
}

// Rows 1 to 2000 with falling scores. Of the last 500, every tenth is wrong.
Predictions RampWhere(const std::function<bool(int)>& keeps = [](int) { return true; }) {
  Predictions rows = NoAnswers();
  for (int i = 1; i <= 2000; ++i) {
    if (keeps(i)) AddAnswer(rows, (2000 - i) / 2000.0, i <= 1500 || i % 10 != 0);
  }
  return rows;
}

Curve CurveOfAnswers(const Predictions& rows) {
  ThreadPool pool(1);
  const std::vector<uint8_t> right(rows.labels.begin(), rows.labels.end());
  return ComputeCurve({ScoreMatrix::Of(rows.scores, 1), right}, pool);
}

ThresholdChoice CertifyAnswers(const Predictions& rows, const ThresholdTarget& target = {},
                               const EvaluationOptions& view = {}) {
  ThreadPool pool(1);
  return ChooseThreshold(rows.Batch(), view, target, pool);
}

// Every threshold is just short of the target, so any is a miss.
const ThresholdTarget kFlatTarget = {.value = 0.9, .advise = false};
constexpr double kFlatPrecision = 0.8999;
constexpr int kSamples = 1000;
const double kMissesAllowed = kSamples * 0.05 + 2 * std::sqrt(kSamples * 0.05 * 0.95);

template <typename Misses>
int CountMisses(const Misses& misses) {
  int count = 0;
  for (int sample = 0; sample < kSamples; ++sample) count += misses(Random(sample)) ? 1 : 0;
  std::cout << "misses in " << kSamples << " samples: " << count << '\n';
  return count;
}

ThresholdTarget AsIndependent(ThresholdTarget target) {
  target.independent = true;
  return target;
}

TEST(BothWays, GiveTheVectors) {
  struct Case {
    std::function<bool(int)> is_drawn;  // The middle row of each group.
    double alone, both_ways;
  };
  const Curve all = CurveOfAnswers(RampWhere());
  for (const Case& one : {Case{[](int i) { return i % 2 == 0; }, 0.241, 0.2405},
                          Case{[](int i) { return i % 10 == 6; }, kUndefined, kUndefined},
                          Case{[](int i) { return i <= 1400 || i == 1701; }, 0.1495, 0.2155}}) {
    const Curve drawn = CurveOfAnswers(RampWhere(one.is_drawn));
    EXPECT_THAT(ChooseThreshold(drawn, {}).threshold, NanSensitiveDoubleEq(one.alone));
    EXPECT_THAT(ChooseOneSide(std::vector<Trial>{{&all}, {&drawn}}, {}).threshold,
                NanSensitiveDoubleEq(one.both_ways));
  }
}

TEST(Copies, AreFoundAsTheVectorsSay) {
  const auto copied = [](int repeats, double scale, bool share_outcome) {
    Predictions rows = NoAnswers();
    for (int i = 1; i <= 2000; ++i) {
      const int original = (i + repeats - 1) / repeats;
      AddAnswer(rows, original / scale, (share_outcome ? original : i) % 7 != 0);
    }
    return LookCopied(CurveOfAnswers(rows), ScoreKind::kProbability);
  };
  EXPECT_FALSE(copied(1, 2003, true));
  EXPECT_TRUE(copied(2, 1009, true));
  EXPECT_FALSE(copied(2, 1009, false));
  EXPECT_FALSE(copied(2, 1000, true));
}

TEST(Copies, KeepThePromiseWithNoColumnToTellThem) {
  const auto copies = [](Random random) {
    Predictions rows = NoAnswers();
    for (int row = 0; row < 150; ++row) {
      const double score = random.Uniform();
      const bool right = random.Uniform() < kFlatPrecision;
      for (int copy = 0; copy < 4; ++copy) AddAnswer(rows, score, right);
    }
    return rows;
  };
  EXPECT_LE(
      CountMisses([&](Random random) { return CertifyAnswers(copies(random), kFlatTarget).met(); }),
      kMissesAllowed);
  EXPECT_GT(CountMisses([&](Random random) {
              return CertifyAnswers(copies(random), AsIndependent(kFlatTarget)).met();
            }),
            2 * kMissesAllowed);
}

TEST(Owners, KeepThePromiseWhenWholeCustomersAreDrawn) {
  const auto customers = [](Random random) {
    Predictions rows = NoAnswers();
    TextColumn& owners = rows.kept.emplace_back("Customer ID");
    for (int customer = 0; customer < 120; ++customer) {
      const bool right = random.Uniform() < kFlatPrecision;
      const double score = random.Uniform();
      for (int row = 0; row < 5; ++row) {
        AddAnswer(rows, score * 0.99 + random.Uniform() / 100, right);
        owners.Add(std::to_string(customer));
      }
    }
    return rows;
  };
  EXPECT_LE(CountMisses([&](Random random) {
              return CertifyAnswers(customers(random), kFlatTarget).met();
            }),
            kMissesAllowed);
  EXPECT_GT(CountMisses([&](Random random) {
              return CertifyAnswers(customers(random), AsIndependent(kFlatTarget)).met();
            }),
            2 * kMissesAllowed);
}

// One row of each customer would hide the busy ones' errors, and pass nearly always.
TEST(Owners, KeepThePromiseWhenRowsAreDrawnAndBusyCustomersFareWorse) {
  EXPECT_LE(CountMisses([](Random random) {
              Predictions rows = NoAnswers();
              TextColumn& owners = rows.kept.emplace_back("user");
              for (int row = 0; row < 400; ++row) {
                const bool busy = random.Below(2) == 0;
                AddAnswer(rows, random.Uniform(),
                          !busy || random.Uniform() < 2 * kFlatPrecision - 1);
                owners.Add(std::to_string(busy ? random.Below(5) : 100 + row));
              }
              return CertifyAnswers(rows, kFlatTarget).met();
            }),
            kMissesAllowed);
}

TEST(Owners, AreOnlyColumnsThatRepeatWithTenValuesAndAreNoClass) {
  const auto keys = [](const char* column, const std::function<std::string(int)>& cell) {
    Predictions rows = {.schema = {Layout::kConfidence}, .score_columns = 1};
    for (int i = 0; i < 12; ++i) rows.schema.classes.push_back(std::to_string(i));
    TextColumn& cells = rows.kept.emplace_back(column);
    for (int row = 0; row < 120; ++row) {
      rows.scores.push_back(row / 120.0);
      rows.labels.push_back(row % 12);
      rows.predictions.push_back(row % 12);
      cells.Add(cell(row));
    }
    const std::vector<RowKey> found = CertifyAnswers(rows).sample.keys;
    return found.empty() ? 0 : found.front().groups;
  };
  EXPECT_EQ(keys("doc_id", [](int row) { return std::to_string(row / 12); }), 10);
  EXPECT_EQ(keys("doc_id", [](int row) { return std::to_string(row / 14); }), 0);
  EXPECT_EQ(keys("group:store", [](int row) { return std::to_string(row / 60); }), 2);
  EXPECT_EQ(keys("store", [](int row) { return std::to_string(row / 12); }), 0);
  EXPECT_EQ(keys("doc_id", [](int row) { return std::to_string(row); }), 0);
  EXPECT_EQ(keys("id", [](int row) { return std::to_string(row / 2); }), 60);
  EXPECT_EQ(keys("author", [](int row) { return "a" + std::to_string(row % 12); }), 0);
  // A blank is a group by itself.
  EXPECT_EQ(keys("user", [](int row) { return row < 20 ? std::to_string(row / 2) : ""; }), 110);
}

// Were the seed alone to draw, the same place of each group would be kept in every sample.
TEST(Draws, DifferFromSampleToSample) {
  HeldRows rows{.scores = {0.5, 0.5}, .positive = {0, 1}};
  int right = 0;
  for (int size = 1; size <= 400; ++size) {
    const Curve sample = {{0.5}, {static_cast<double>(size)}, {1}};
    right += static_cast<int>(OneRowOfEachGroup(rows, {7, 7}, 1, SeedForSample(0, sample)).front());
  }
  EXPECT_NEAR(right, 200, 40);
}

Predictions RampGating(const std::function<bool(int)>& is_unusual) {
  Predictions rows = RampWhere();
  for (int i = 1; i <= 2000; ++i) rows.unusual.push_back(is_unusual(i) ? 1 : 0);
  return rows;
}

TEST(Gate, GivesTheVectorsAndCountsUnusualRowsAsNotAccepted) {
  EXPECT_EQ(CertifyAnswers(RampGating([](int i) { return i % 4 == 1; })).threshold, 0.226);
  const ThresholdChoice choice = CertifyAnswers(RampGating([](int i) { return i <= 1000; }));
  EXPECT_EQ(choice.threshold, 0.2455);
  EXPECT_EQ(choice.outcomes.coverage(), 509 / 2000.0);
  EXPECT_TRUE(choice.policy->gated);
  EXPECT_EQ(choice.policy->rules.front().unusual, 1000);
  EXPECT_FALSE(CertifyAnswers(RampWhere()).policy->gated);
}

TEST(Gate, LosesUnusualPositivesUnlessATriageFindsThem) {
  const ThresholdTarget recall = {.goal = Goal::kRecall, .value = 0.9};
  const double lost = CertifyAnswers(RampWhere(), recall).outcomes.false_negatives;
  Predictions rows = RampGating([](int i) { return i <= 100; });
  EXPECT_EQ(CertifyAnswers(rows, recall).outcomes.false_negatives, lost);
  EXPECT_EQ(CertifyAnswers(RampGating([](int i) { return i <= 200; }), recall).shortfall->cause,
            Shortfall::Cause::kTooManyUnusual);
  rows.schema = {.layout = Layout::kOneScore, .classes = {"0", "1"}};
  const ThresholdChoice of_class = CertifyAnswers(rows, recall);
  EXPECT_EQ(of_class.outcomes.false_negatives, lost);
  EXPECT_GE(of_class.outcomes.recall(), 0.9);
  rows = RampGating([](int i) { return i > 1000 && i <= 1400; });
  rows.schema = {.layout = Layout::kOneScore, .classes = {"0", "1"}};
  EXPECT_FALSE(CertifyAnswers(rows, recall).met());
  const ThresholdChoice triage =
      CertifyAnswers(rows, {.value = 0.99, .reject = RejectTarget{Goal::kRecall, 0.9}});
  EXPECT_GT(triage.rejection.positives, 100);
  EXPECT_LT(triage.rejection.positives, 195);
}

// Unusual rows are always right here, so certifying on all rows would flatter the others.
TEST(Gate, KeepsThePromiseForTheRowsThatPassIt) {
  const auto misses = [](bool gates) {
    return CountMisses([gates](Random random) {
      Predictions rows = NoAnswers();
      for (int row = 0; row < 400; ++row) {
        const bool unusual = random.Below(3) == 0;
        AddAnswer(rows, random.Uniform(), unusual || random.Uniform() < kFlatPrecision);
        if (gates) rows.unusual.push_back(unusual ? 1 : 0);
      }
      return CertifyAnswers(rows, kFlatTarget).met();
    });
  };
  EXPECT_LE(misses(true), kMissesAllowed);
  EXPECT_GT(misses(false), 2 * kMissesAllowed);
}

TEST(Limit, IsTheShortestDecimalInTheGap) {
  constexpr double kNoLower = -std::numeric_limits<double>::infinity();
  EXPECT_EQ(LimitBelow(0.2155, 0.215), 0.21548);
  EXPECT_EQ(LimitBelow(0.900015, 0.3), 0.9);
  EXPECT_EQ(LimitBelow(1, kNoLower), 0.99998);
  EXPECT_EQ(LimitBelow(0.5, 0.499999), 0.4999996);
  EXPECT_EQ(LimitBelow(0.000015, kNoLower), 0);
  EXPECT_EQ(LimitAbove(0.2155, 0.216), 0.21552);
  EXPECT_EQ(LimitBelow(1e300, 0), 1e300);
}

TEST(Limit, TakesTheSameScoresOfEveryType) {
  Random random(5);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto score = static_cast<float>(std::exp(random.Uniform() * 30 - 20));
    float lower = score;
    for (uint64_t steps = 1 + random.Below(trial % 2 == 0 ? 3 : 3000); steps > 0; --steps) {
      lower = std::nextafter(lower, 0.0F);
    }
    const double limit = LimitBelow(score, lower, ScoreType::kFloat32);
    ASSERT_TRUE(limit <= score && static_cast<float>(limit) > lower) << score << ' ' << lower;
  }
}

ThresholdChoice CertifyDeferral(const Predictions& cheap, const std::vector<uint8_t>& dear_right,
                                ThresholdTarget target) {
  ThreadPool pool(1);
  target.goal = Goal::kAccuracy;
  Certifier certifier({}, target);
  certifier.AddWithDearModel(cheap.Batch(), dear_right, pool);
  return certifier.Certify(pool);
}

TEST(Deferral, GivesTheVectors) {
  const auto on_ramp = [](double accuracy, int dear_errs_every) {
    std::vector<uint8_t> dear_right;
    for (int i = 1; i <= 2000; ++i) {
      dear_right.push_back(dear_errs_every > 0 && i % dear_errs_every == 1 ? 0 : 1);
    }
    return CertifyDeferral(RampWhere(), dear_right, {.value = accuracy});
  };
  // The cheap model answers strictly above 0.185.
  for (const ThresholdChoice& choice : {on_ramp(0.99, 0), on_ramp(0.99, 400)}) {
    EXPECT_EQ(choice.threshold, 0.1855);
    EXPECT_EQ(choice.policy->rules.front().accept_from, 0.18502);
  }
  EXPECT_EQ(on_ramp(0.95, 0).outcomes.coverage(), 1);
  EXPECT_EQ(on_ramp(0.99, 100).shortfall->cause, Shortfall::Cause::kDearModelErrs);
}

// The cheap model errs with the chance 1 - score and the dear one with 0.02, so from a limit t
// the true error rate is (1 - t)^2 / 2 + 0.02 t.
TEST(Deferral, MissesNoMoreOftenThanPromisedAndNotMuchLess) {
  const int misses = CountMisses([](Random random) {
    Predictions cheap = NoAnswers();
    std::vector<uint8_t> dear_right;
    for (int row = 0; row < 500; ++row) {
      const double score = random.Uniform();
      AddAnswer(cheap, score, random.Uniform() < score);
      dear_right.push_back(random.Uniform() < 0.02 ? 0 : 1);
    }
    const double limit = CertifyDeferral(cheap, dear_right, kFlatTarget).limit;
    return (1 - limit) * (1 - limit) / 2 + 0.02 * limit > 0.1;
  });
  EXPECT_LE(misses, kMissesAllowed);
  EXPECT_GT(misses, kSamples * 0.025);
}

TEST(Slices, ByTheLabelAreRefused) {
  Predictions rows = RampWhere();
  rows.schema.slice_names = {"no", "yes"};
  rows.slices = rows.labels;
  ThreadPool pool(1);
  Certifier certifier({}, {}, {.by = "was_right"});
  certifier.Add(rows.Batch(), pool);
  EXPECT_TRUE(testing::FailsSaying("true classes", [&] { certifier.Certify(pool); }));
}

}  // namespace
}  // namespace neural::metrics
