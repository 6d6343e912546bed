#include "neural/metrics/curve.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <functional>
#include <map>

#include "neural/core/random.h"
#include "support/error_message.h"
#include "support/normal.h"

namespace neural::metrics {
namespace {

template <typename Score>
struct RandomRows {
  std::vector<Score> scores;
  std::vector<uint8_t> positive;
  std::vector<double> weights;

  // Scores of both signs with ties, both zeros and both infinities.
  RandomRows(size_t count, bool weighted, uint64_t seed) {
    Random random(seed);
    for (size_t i = 0; i < count; ++i) {
      const double score = std::round(testing::Normal(random) * 40) / 8;
      scores.push_back(std::abs(score) > 12 ? std::copysign(INFINITY, score) : score);
      positive.push_back(testing::Normal(random) * 8 < score ? 1 : 0);
      if (weighted) weights.push_back(random.Below(4) / 2.0);
    }
  }
  ScoredRows View() const { return {ScoreMatrix::Of(scores, 1), positive, weights}; }

  Curve NaiveCurve() const {
    std::map<double, std::array<double, 2>, std::greater<>> groups;
    for (size_t i = 0; i < scores.size(); ++i) {
      const double weight = weights.empty() ? 1 : weights[i];
      if (weight > 0) groups[scores[i]][positive[i]] += weight;
    }
    Curve curve;
    for (const auto& [score, rows] : groups) {
      curve.thresholds.push_back(score);
      curve.true_positives.push_back(curve.positives() + rows[1]);
      curve.false_positives.push_back(curve.negatives() + rows[0]);
    }
    return curve;
  }
};

Areas AreasByTheTextbook(const Curve& curve) {
  Areas areas = {0, 0};
  double recall = 0;
  double fallout = 0;
  for (size_t point = 0; point < curve.size(); ++point) {
    const WeightedOutcomes at = curve.At(point);
    const double next_fallout = at.false_positives / curve.negatives();
    areas.average_precision += (at.recall() - recall) * at.precision();
    areas.roc_auc += (next_fallout - fallout) * (at.recall() + recall) / 2;
    recall = at.recall();
    fallout = next_fallout;
  }
  return areas;
}

template <typename Score>
void ExpectNaiveCurves(bool weighted) {
  for (const size_t count : {20, 333, 40'000}) {
    const RandomRows<Score> rows(count, weighted, count);
    const Curve expected = rows.NaiveCurve();
    for (const size_t threads : {1, 3}) {
      ThreadPool pool(threads);
      const Curve curve = ComputeCurve(rows.View(), pool);
      EXPECT_EQ(curve.thresholds, expected.thresholds);
      EXPECT_EQ(curve.true_positives, expected.true_positives);
      EXPECT_EQ(curve.false_positives, expected.false_positives);
      const Areas areas = ComputeAreas(rows.View(), pool);
      EXPECT_NEAR(areas.average_precision, AreasByTheTextbook(expected).average_precision, 1e-12);
      EXPECT_NEAR(areas.roc_auc, AreasByTheTextbook(expected).roc_auc, 1e-12);
    }
  }
}

TEST(Curve, MatchesANaiveOneForFloats) { ExpectNaiveCurves<float>(false); }
TEST(Curve, MatchesANaiveOneForDoubles) { ExpectNaiveCurves<double>(false); }
TEST(Curve, MatchesANaiveOneWithWeights) { ExpectNaiveCurves<double>(true); }

TEST(Curve, AreasAreUndefinedWithoutTheRowsTheyNeed) {
  ThreadPool pool(1);
  const std::vector<double> scores = {0.2, 0.6};
  const Areas none = ComputeAreas({ScoreMatrix::Of(scores, 1), std::vector<uint8_t>{0, 0}}, pool);
  const Areas all = ComputeAreas({ScoreMatrix::Of(scores, 1), std::vector<uint8_t>{1, 1}}, pool);
  EXPECT_TRUE(std::isnan(none.average_precision) && std::isnan(none.roc_auc));
  EXPECT_EQ(all.average_precision, 1);
  EXPECT_TRUE(std::isnan(all.roc_auc));
}

TEST(Curve, RefusesANanOfEitherSignAndColumnsOfDifferentLength) {
  ThreadPool pool(2);
  RandomRows<float> rows(40'000, false, 1);
  for (const float nan : {NAN, -NAN}) {
    rows.scores[777] = nan;
    EXPECT_TRUE(testing::FailsSaying("row 778 is NaN", [&] { ComputeAreas(rows.View(), pool); }));
  }
  rows.positive.pop_back();
  EXPECT_TRUE(testing::FailsSaying("39999 labels", [&] { ComputeCurve(rows.View(), pool); }));
}

}  // namespace
}  // namespace neural::metrics
