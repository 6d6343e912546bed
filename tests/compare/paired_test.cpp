#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "compare/paired_tests.h"
#include "neural/core/random.h"
#include "support/normal.h"

namespace neural::metrics {
namespace {

struct ModelRows {
  std::vector<double> scores;
  std::vector<uint8_t> positive;

  std::vector<RankedRow> Ranked() const { return RankRows(scores, positive); }

  // For each row of one kind, the share of its pairs with the other kind that are in order.
  std::vector<double> Placements(uint8_t kind) const {
    std::vector<double> placements;
    for (size_t row = 0; row < scores.size(); ++row) {
      if (positive[row] != kind) continue;
      double in_order = 0;
      double pairs = 0;
      for (size_t other = 0; other < scores.size(); ++other) {
        if (positive[other] == kind) continue;
        const double lead = (scores[row] - scores[other]) * (kind != 0 ? 1 : -1);
        in_order += lead > 0 ? 1 : (lead == 0 ? 0.5 : 0);
        ++pairs;
      }
      placements.push_back(in_order / pairs);
    }
    return placements;
  }
};

// Scores with many ties, higher by `skill` where the row is positive.
ModelRows DrawModelRows(size_t rows, uint64_t label_seed, uint64_t score_seed, double skill) {
  Random labels(label_seed);
  Random noise(score_seed, 1);
  ModelRows model;
  for (size_t row = 0; row < rows; ++row) {
    model.positive.push_back(labels.Uniform() < 0.4 ? 1 : 0);
    model.scores.push_back(
        std::round(2 * (testing::Normal(noise) + skill * model.positive.back())));
  }
  return model;
}

double PlainMean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

TEST(McNemar, IsTheExactBinomialTest) {
  EXPECT_NEAR(McNemar(3, 12, 100).p_value, 0.03515625, 1e-15);
  EXPECT_NEAR(McNemar(12, 3, 100).p_value, 0.03515625, 1e-15);
  EXPECT_EQ(McNemar(0, 0, 100).p_value, 1);
  EXPECT_EQ(McNemar(7, 7, 100).p_value, 1);
  // -0.09 +- 1.96 sqrt((0.17 - 0.0081) / 100)
  EXPECT_NEAR(McNemar(3, 12, 98).interval.lower, -0.168863, 1e-6);
  EXPECT_NEAR(McNemar(3, 12, 98).interval.upper, -0.011137, 1e-6);
}

TEST(DeLong, AgreesWithComparingEveryPair) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const ModelRows a = DrawModelRows(60, seed, seed, 1.5);
    const ModelRows b = DrawModelRows(60, seed, seed + 100, 0.7);
    double difference = 0;
    double variance = 0;
    for (const uint8_t kind : {0, 1}) {
      std::vector<double> gaps = a.Placements(kind);
      std::ranges::transform(gaps, b.Placements(kind), gaps.begin(), std::minus());
      difference = PlainMean(gaps);
      for (double& gap : gaps) gap = std::pow(gap - difference, 2);
      variance += PlainMean(gaps) / static_cast<double>(gaps.size() - 1);
    }
    const Significance found = DeLong(a.Ranked(), b.Ranked());
    EXPECT_NEAR(found.p_value, std::erfc(std::abs(difference) / std::sqrt(2 * variance)), 1e-12);
    EXPECT_NEAR(found.interval.lower, difference - 1.959964 * std::sqrt(variance), 1e-7);
    EXPECT_NEAR(found.interval.upper, difference + 1.959964 * std::sqrt(variance), 1e-7);
  }
}

TEST(DeLong, SaysNothingWithoutAVariance) {
  const ModelRows perfect{{4, 3, 2, 1}, {1, 1, 0, 0}};
  const ModelRows reversed{{1, 2, 3, 4}, {1, 1, 0, 0}};
  const ModelRows one_positive{{1, 2, 3, 4}, {0, 1, 0, 0}};
  EXPECT_EQ(DeLong(perfect.Ranked(), perfect.Ranked()).p_value, 1);
  EXPECT_TRUE(std::isnan(DeLong(perfect.Ranked(), reversed.Ranked()).p_value));
  EXPECT_TRUE(std::isnan(DeLong(one_positive.Ranked(), one_positive.Ranked()).p_value));
}

// Average precision, ROC AUC, AURC and AUGRC of the drawn rows, row by row from their definitions.
std::array<double, 4> FiguresOfDraw(const ModelRows& model, const std::vector<size_t>& draw) {
  ModelRows rows;
  for (const size_t row : draw) {
    rows.scores.push_back(model.scores[row]);
    rows.positive.push_back(model.positive[row]);
  }
  std::vector<double> precisions;
  std::vector<double> risks;
  std::vector<double> joint_risks;
  for (size_t row = 0; row < draw.size(); ++row) {
    double above = 0, errors_above = 0, tied = 0, errors_tied = 0, place_in_tie = 0;
    for (size_t other = 0; other < draw.size(); ++other) {
      const double lead = rows.scores[other] - rows.scores[row];
      if (lead < 0) continue;
      ++(lead > 0 ? above : tied);
      (lead > 0 ? errors_above : errors_tied) += 1 - rows.positive[other];
      if (lead == 0 && other <= row) ++place_in_tie;
    }
    if (rows.positive[row] != 0) {
      precisions.push_back(1 - (errors_above + errors_tied) / (above + tied));
    }
    risks.push_back((errors_above + place_in_tie * errors_tied / tied) / (above + place_in_tie));
    joint_risks.push_back((errors_above + errors_tied / 2) / static_cast<double>(draw.size()));
  }
  return {PlainMean(precisions), PlainMean(rows.Placements(1)), PlainMean(risks),
          PlainMean(joint_risks)};
}

// For each figure, its differences in all resamples, ascending.
std::array<std::vector<double>, 4> ResampleNaively(const ModelRows& a, const ModelRows& b) {
  std::array<std::vector<double>, 4> differences;
  for (size_t resample = 0; resample < kResamples; ++resample) {
    Random random(kBootstrapSeed, resample);
    const auto lacks_one = [&](const auto& figure) { return figure.size() == resample; };
    while (std::ranges::any_of(differences, lacks_one)) {
      std::vector<size_t> draw(a.scores.size());
      for (size_t& row : draw) row = random.Below(draw.size());
      const std::array<double, 4> of_a = FiguresOfDraw(a, draw);
      const std::array<double, 4> of_b = FiguresOfDraw(b, draw);
      for (size_t i = 0; i < 4; ++i) {
        const double gap = std::round((of_a[i] - of_b[i]) * 1e12) / 1e12;
        if (lacks_one(differences[i]) && !std::isnan(gap)) differences[i].push_back(gap);
      }
    }
  }
  for (std::vector<double>& figure : differences) std::ranges::sort(figure);
  return differences;
}

TEST(PairedBootstrap, AgreesWithMeasuringEachResampleOnAnyNumberOfThreads) {
  // So few positives that many resamples have none, and must be drawn again.
  const ModelRows a{{9, 7, 7, 7, 5, 4, 4, 2, 1}, {1, 0, 1, 0, 0, 0, 0, 1, 0}};
  const ModelRows b{{3, 8, 6, 6, 2, 9, 1, 1, 5}, {0, 0, 1, 0, 0, 0, 0, 0, 1}};
  const std::array<std::vector<double>, 4> expected = ResampleNaively(a, b);
  for (const size_t threads : {1, 3}) {
    ThreadPool pool(threads);
    const AreaTests result = PairedBootstrap(a.Ranked(), b.Ranked(), pool);
    const std::array found = {result.average_precision, result.roc_auc, result.aurc, result.augrc};
    for (size_t i = 0; i < 4; ++i) {
      const auto at_most = std::ranges::count_if(expected[i], [](double gap) { return gap <= 0; });
      const auto at_least = std::ranges::count_if(expected[i], [](double gap) { return gap >= 0; });
      EXPECT_NEAR(found[i].interval.lower, expected[i][49], 1e-11) << i;
      EXPECT_NEAR(found[i].interval.upper, expected[i][1950], 1e-11) << i;
      EXPECT_EQ(found[i].p_value, Ratio<int64_t>(2 * (1 + std::min(at_most, at_least)), 2001)) << i;
    }
  }
}

TEST(PairedBootstrap, LeavesOutAFigureThatTheRowsLack) {
  const ModelRows flawless{{3, 2, 1}, {1, 1, 1}};
  ThreadPool pool(1);
  const AreaTests result = PairedBootstrap(flawless.Ranked(), flawless.Ranked(), pool);
  EXPECT_TRUE(std::isnan(result.roc_auc.p_value));
  EXPECT_EQ(result.average_precision.p_value, 1);
}

}  // namespace
}  // namespace neural::metrics
