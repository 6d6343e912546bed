#include "neural/metrics/certifier.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "certify/bounds/band.h"
#include "certify/bounds/per_slice.h"
#include "certify/gathering/calibration.h"
#include "certify/sample/sampling.h"
#include "measure/rows/row_verdicts.h"
#include "neural/core/random.h"
#include "neural/policy/decide.h"
#include "support/error_message.h"

namespace neural::metrics {
namespace {

using neural::testing::FailsSaying;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::NanSensitiveDoubleEq;
using ::testing::Pointwise;

constexpr double kNone = kUndefined;

Predictions NoRows() {
  return {.schema = {.layout = Layout::kOneScore, .classes = {"0", "1"}}, .score_columns = 1};
}

void AddRow(Predictions& rows, double score, bool positive) {
  rows.scores.push_back(score);
  rows.labels.push_back(static_cast<int32_t>(positive));
}

void AddRampRow(Predictions& rows, int i) {
  AddRow(rows, (2000 - i) / 2000.0, i <= 1500 || i % 10 != 0);
}

ThresholdChoice CertifyRows(const Predictions& rows, const ThresholdTarget& target,
                            const CertifyOptions& options = {},
                            const std::vector<std::string>& groups = {}, size_t threads = 1) {
  ThreadPool pool(threads);
  Certifier certifier({}, target, options);
  certifier.Add(rows.Batch(), pool, std::vector<std::string_view>(groups.begin(), groups.end()));
  return certifier.Certify(pool);
}

TEST(Slices, ShareTheRiskAsTheVectorsSay) {
  struct Case {
    std::vector<int64_t> sizes;
    std::vector<double> risks;
    std::vector<double> thresholds;
  };
  for (const Case& one :
       {Case{{2000, 2000}, {0.02532057, 0.02532057}, {0.2205, 0.2205}},
        Case{{2000, 600, 100}, {0.03868812, 0.01176713, 0}, {0.2155, 0.7, kNone}},
        Case{{2000, 450, 450}, {0.05, 0, 0}, {0.2155, kNone, kNone}},
        Case{{300, 300}, {0, 0}, {kNone, kNone}}, Case{{299, 298}, {0.05, 0}, {0.8505, kNone}}}) {
    EXPECT_THAT(RisksBySize(one.sizes, {}), Pointwise(DoubleNear(1e-8), one.risks));
    Predictions rows = NoRows();
    for (const int64_t size : one.sizes) {
      for (int i = 1; i <= size; ++i) AddRampRow(rows, i);
      rows.slices.resize(rows.labels.size(), static_cast<int32_t>(rows.schema.slice_names.size()));
      rows.schema.slice_names.push_back(std::to_string(rows.schema.slice_names.size()));
    }
    const ThresholdChoice choice = CertifyRows(rows, {}, {.by = "slice"});
    std::vector<double> thresholds;
    thresholds.reserve(choice.slices.size());
    for (const SliceChoice& slice : choice.slices) thresholds.push_back(slice.threshold);
    EXPECT_THAT(thresholds, Pointwise(NanSensitiveDoubleEq(), one.thresholds));
    EXPECT_EQ(choice.met(), !std::isnan(one.thresholds[0]));
  }
}

TEST(Triage, GivesTheVectors) {
  struct Case {
    bool tied;
    double precision, other;
    std::vector<double> thresholds;  // High and low by NPV, and then by recall.
  };
  for (const Case& one :
       {Case{false, 0.99, 0.99, {0.5985, 0.4035, 0.5985, 0.408}},
        Case{false, 0.9, 0.9, {0.5, 0.4995, 0.483, 0.483}},
        Case{false, 0.999, 0.95, {kNone, 0.4555, kNone, 0.474}},
        Case{true, 0.99, 0.99, {0.7, 0.4, 0.7, 0.5}}, Case{true, 0.9, 0.9, {0.6, 0.5, 0.6, 0.6}}}) {
    Predictions rows = NoRows();
    for (int i = 1; i <= 2000; ++i) {
      AddRow(rows, one.tied ? std::ceil(i / 200.0) / 10 : i / 2000.0,
             (i > 1000) != (i > 800 && i <= 1200 && i % 4 == 0));
    }
    std::vector<double> thresholds;
    for (const Goal goal : {Goal::kNpv, Goal::kRecall}) {
      const ThresholdChoice choice =
          CertifyRows(rows, {.value = one.precision, .reject = RejectTarget{goal, one.other}});
      thresholds.insert(thresholds.end(), {choice.threshold, choice.rejection.threshold});
      EXPECT_EQ(choice.met(), !std::isnan(one.thresholds[0]));
    }
    EXPECT_THAT(thresholds, Pointwise(NanSensitiveDoubleEq(), one.thresholds));
  }
}

TEST(Triage, FindsEveryPointThatALookAtEachWould) {
  ThreadPool pool(1);
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    std::vector<double> scores(1500);
    std::vector<uint8_t> positive;
    for (double& score : scores) {
      score = static_cast<double>(random.Below(400));
      positive.push_back(
          static_cast<uint8_t>(random.Uniform() > 0.07 + 0.07 * std::sin(score / 20)));
    }
    const Curve curve = ComputeCurve({ScoreMatrix::Of(scores, 1), positive}, pool);
    const ErrorBand band(1500, 0.9, 0.05, 1500);
    std::vector<size_t> expected;
    for (size_t point = 0; point < curve.size(); ++point) {
      if (ErrorsAt(curve, point) <= band.Tolerated(AcceptedAt(curve, point)))
        expected.push_back(point);
    }
    EXPECT_EQ(CertifiedPoints(curve, 0.9, 0.05), expected);
  }
}

TEST(Groups, AreThinnedAsTheVectorsSay) {
  struct Case {
    double precision;
    int64_t cap;
    size_t kept;
    std::vector<int> first;
    double threshold;
  };
  for (const Case& one :
       {Case{0.99, 1, 800, {1, 2, 6, 7, 11}, 0.2375}, Case{0.99, 4, 499, {1, 3, 6, 7, 14}, 0.247},
        Case{0.99, 10, 197, {1, 8, 16, 27, 35}, kNone},
        Case{0.95, 10, 197, {1, 8, 16, 27, 35}, 0.1735}}) {
    Predictions rows = NoRows();
    std::vector<int> kept;
    for (int group = 0, first = 1; group < 800; first += 1 + group++ % 4) {
      const auto place = KeptPlace(1 + group % 4, one.cap, ((37 * group) % 101 + 0.5) / 101);
      if (place) AddRampRow(rows, kept.emplace_back(first + static_cast<int>(*place)));
    }
    EXPECT_EQ(kept.size(), one.kept);
    EXPECT_EQ(std::vector(kept.begin(), kept.begin() + 5), one.first);
    EXPECT_THAT(CertifyRows(rows, {.value = one.precision}).threshold,
                NanSensitiveDoubleEq(one.threshold));
  }
}

// Three classes with logits in quarters, so that many rows tie, and four slices.
Predictions TiedLogits(size_t count) {
  Predictions rows{.schema = {.score_kind = ScoreKind::kLogit,
                              .classes = {"a", "b", "c"},
                              .slice_names = {"w", "x", "y", "z"}},
                   .score_columns = 3};
  Random random(7);
  for (size_t row = 0; row < count; ++row) {
    const auto label = static_cast<int32_t>(random.Below(3));
    for (int i = 0; i < 3; ++i) {
      rows.scores.push_back(static_cast<double>(random.Below(8)) / 4 + (i == label ? 1.25 : 0) +
                            i / 4.0);
    }
    rows.labels.push_back(label);
    rows.slices.push_back(static_cast<int32_t>(random.Below(4)));
  }
  return rows;
}

TEST(Certifier, DependsNeitherOnTheOrderOfRowsNorOnThreads) {
  const Predictions rows = TiedLogits(9000);
  std::vector<std::string> groups(9000);
  for (size_t row = 0; row < 9000; ++row) groups[row] = std::to_string(row * row % 7919);
  Predictions reversed = rows;
  std::ranges::reverse(reversed.labels);
  std::ranges::reverse(reversed.slices);
  std::ranges::reverse(reversed.schema.slice_names);
  for (int32_t& slice : reversed.slices) slice = 3 - slice;
  for (size_t i = 0; i < rows.scores.size(); ++i) {
    reversed.scores[i] = rows.scores[(8999 - i / 3) * 3 + i % 3];
  }
  const CertifyOptions options{.by = "slice", .group = "id", .group_cap = 2, .calibrate = true};
  const ThresholdChoice choice = CertifyRows(rows, {.value = 0.9}, options, groups);
  ASSERT_TRUE(choice.met());
  const std::vector<std::string> reversed_groups(groups.rbegin(), groups.rend());
  EXPECT_EQ(CertifyRows(reversed, {.value = 0.9}, options, reversed_groups, 3).policy,
            choice.policy);
  CertifyOptions reseeded = options;
  reseeded.seed = 1;
  EXPECT_NE(CertifyRows(rows, {.value = 0.9}, reseeded, groups).policy, choice.policy);
}

TEST(Certifier, GivesAPolicyThatDecidesTheRowsThatItCounted) {
  ThreadPool pool(1);
  for (const ScoreKind kind : {ScoreKind::kLogit, ScoreKind::kRaw}) {
    Predictions rows = TiedLogits(4000);
    rows.schema.score_kind = kind;
    std::vector<float> narrow;
    narrow.reserve(rows.scores.size());
    for (const double score : rows.scores) narrow.push_back(static_cast<float>(score * 1.1));
    PredictionBatch batch = rows.Batch();
    batch.scores = ScoreMatrix::Of(narrow, 3);
    const auto check = [&](const EvaluationOptions& view, const ThresholdTarget& target,
                           const CertifyOptions& options) {
      Certifier certifier(view, target, options);
      certifier.Add(batch, pool);
      const ThresholdChoice choice = certifier.Certify(pool);
      ASSERT_TRUE(choice.met());
      const policy::Decisions out =
          policy::Decider(policy::DeserializePolicy(SerializePolicy(*choice.policy)))
              .Decide(batch, pool);
      EXPECT_EQ(std::ranges::count(out.actions, policy::Action::kAccept),
                choice.outcomes.accepted());
      EXPECT_EQ(std::ranges::count(out.actions, policy::Action::kReject), choice.rejection.rows());
      EXPECT_EQ(out.confidences, JudgeRows(batch, view).scores);
    };
    check({}, {.value = 0.9}, {.per_class = true});
    check({}, {.goal = Goal::kCoverage, .value = 0.3}, {});
    check({.positive = "b"}, {.goal = Goal::kNpv, .value = 0.9}, {});
    check({.positive = "b"}, {.goal = Goal::kRecall, .value = 0.9}, {.by = "slice"});
    check({.positive = "b"}, {.value = 0.9, .reject = RejectTarget{Goal::kNpv, 0.97}},
          {.by = "slice"});
    check({.positive = "b"}, {.value = 0.9, .reject = RejectTarget{Goal::kRecall, 0.97}}, {});
  }
}

TEST(Calibration, FindsTheTemperatureAndBiasThatMadeTheLabels) {
  Random random(3);
  CalibrationFit fit(3);
  for (int row = 0; row < 30'000; ++row) {
    const std::vector<double> logits = {random.Uniform() * 9, random.Uniform() * 9,
                                        random.Uniform() * 9};
    const double first = std::exp(logits[0] / 2 + 1);
    const double second = std::exp(logits[1] / 2);
    const double draw = random.Uniform() * (first + second + std::exp(logits[2] / 2 - 1));
    fit.Add(logits,
            static_cast<size_t>(draw >= first) + static_cast<size_t>(draw >= first + second), 1);
  }
  ThreadPool pool(1);
  const policy::Calibration calibration = fit.Fit(pool);
  EXPECT_NEAR(calibration.temperature, 2, 0.06);
  EXPECT_THAT(calibration.bias,
              ElementsAre(DoubleNear(1, 0.05), DoubleNear(0, 0.05), DoubleNear(-1, 0.05)));
}

TEST(Calibration, PartsEqualRowsButNoGroup) {
  const std::vector<uint64_t> equal(40, 5);
  EXPECT_EQ(DrawQuarter(equal, {}, 0).quarter.size(), 10);
  std::vector<uint64_t> groups(40);
  for (size_t row = 0; row < 40; ++row) groups[row] = 100 + row % 4;
  const std::vector<size_t> quarter = DrawQuarter(equal, groups, 0).quarter;
  ASSERT_EQ(quarter.size(), 10);
  for (const size_t row : quarter) EXPECT_EQ(row % 4, quarter[0] % 4);
}

// At level 0.8 and with every threshold just short of its target, any threshold is a miss.
TEST(Certifier, MissesNoMoreOftenThanPromisedOnTheFlatPopulation) {
  constexpr int kDraws = 600;
  const ThresholdTarget target{.value = 0.9, .level = 0.8, .advise = false};
  int joint = 0;
  int each = 0;
  int grouped = 0;
  int ungrouped = 0;
  for (int draw = 0; draw < kDraws; ++draw) {
    Random random(draw);
    Predictions rows = NoRows();
    Predictions copies = NoRows();
    rows.schema.slice_names = {"a", "b", "c"};
    std::vector<std::string> groups;
    for (int row = 0; row < 300; ++row) {
      AddRow(rows, random.Uniform(), random.Uniform() < 0.8999);
      rows.slices.push_back(static_cast<int32_t>(random.Below(3)));
      for (int copy = 0; copy < 3; ++copy) {
        AddRow(copies, rows.scores.back(), rows.labels.back() == 1);
        groups.push_back(std::to_string(row));
      }
    }
    joint += static_cast<int>(CertifyRows(rows, target, {.by = ""}).met());
    each += static_cast<int>(CertifyRows(rows, target, {.by = "", .each = true}).met());
    const ThresholdChoice choice = CertifyRows(copies, target, {.group = "id"}, groups);
    grouped += static_cast<int>(choice.met());
    ungrouped += static_cast<int>(*choice.single_coverage > 0);
  }
  const double most = kDraws * 0.2 + 3 * std::sqrt(kDraws * 0.2 * 0.8);
  EXPECT_LE(joint, most);
  EXPECT_LE(grouped, most);
  EXPECT_GT(each, most);
  EXPECT_GT(ungrouped, most);
}

TEST(Certifier, RefusesWhatDoesNotCombine) {
  const Predictions rows = TiedLogits(50);
  const auto refused = [&](std::string_view words, const ThresholdTarget& target,
                           const CertifyOptions& options) {
    return FailsSaying(words, [&] { CertifyRows(rows, target, options); });
  };
  EXPECT_TRUE(refused("--positive", {.goal = Goal::kNpv}, {}));
  EXPECT_TRUE(refused("do not combine", {}, {.per_class = true, .by = "slice"}));
  EXPECT_TRUE(refused("only one", {}, {.each = true}));
  EXPECT_TRUE(refused("no guarantee", {.goal = Goal::kCoverage}, {.group = "id"}));
  EXPECT_TRUE(refused("triage", {.goal = Goal::kRecall, .reject = RejectTarget{}}, {}));
}

}  // namespace
}  // namespace neural::metrics
