#include <gtest/gtest.h>

#include <cmath>

#include "measure/base/binomial.h"
#include "neural/metrics/evaluator.h"
#include "support/error_message.h"

namespace neural::metrics {
namespace {

Evaluation EvaluateByHand(const Predictions& predictions, const EvaluationOptions& options = {}) {
  ThreadPool pool(1);
  return Evaluate(predictions.Batch(), options, pool);
}

Predictions OneScoreRows(std::vector<int32_t> labels, std::vector<double> scores,
                         ScoreKind kind = ScoreKind::kProbability) {
  return {{Layout::kOneScore, kind, {"0", "1"}}, std::move(labels), std::move(scores), 1};
}

TEST(Evaluation, GivesTheFiguresOfTheWorkedExample) {
  const Evaluation result =
      EvaluateByHand({{.classes = {"a", "b", "c"}},
                      {0, 1, 2, 0},
                      {0.80, 0.10, 0.10, 0.20, 0.55, 0.25, 0.45, 0.15, 0.40, 0.30, 0.32, 0.38},
                      3},
                     {.thresholds = {0.7, 0.45}});
  EXPECT_EQ(result.thresholds[0].outcomes, (WeightedOutcomes{1, 0, 2, 1}));
  EXPECT_EQ(result.thresholds[1].outcomes, (WeightedOutcomes{2, 1, 1, 0}));
  EXPECT_EQ(result.At(0.55).outcomes, (WeightedOutcomes{2, 0, 2, 0}));
  EXPECT_NEAR(result.thresholds[0].precision_interval.lower, 0.025, 1e-12);
  EXPECT_EQ(result.accuracy, 0.5);
  EXPECT_EQ(result.baseline_accuracy, 0.5);
  EXPECT_EQ(result.top_k.at(2), 0.75);
  EXPECT_DOUBLE_EQ(result.per_class[0].average_precision, 5.0 / 6);
  EXPECT_EQ(result.per_class[0].roc_auc, 0.75);
  EXPECT_DOUBLE_EQ(result.log_loss, -std::log(0.8 * 0.55 * 0.4 * 0.3) / 4);
  EXPECT_NEAR(result.brier, (0.06 + 0.305 + 0.585 + 0.7368) / 4, 1e-12);
  ASSERT_EQ(result.mistakes.size(), 2U);
  EXPECT_EQ(result.mistakes[0].line, 3);
  EXPECT_EQ(result.mistakes[0].confidence, 0.45);
}

TEST(Evaluation, AveragesOverTheOrdersOfATie) {
  const Evaluation result = EvaluateByHand(
      {{Layout::kCorrectness}, {1, 1, 0, 1, 1, 0, 1, 0}, {1, 1, 1, .9, .8, .8, .6, .4}, 1});
  EXPECT_NEAR(result.aurc, 0.318005952, 1e-9);
  EXPECT_NEAR(result.augrc, 0.15625, 1e-9);
  EXPECT_NEAR(result.areas.roc_auc, 0.633333333, 1e-9);
  EXPECT_NEAR(result.areas.average_precision, 0.692857143, 1e-9);
  EXPECT_NEAR(result.ece, 0.3125, 1e-9);
  EXPECT_TRUE(std::isnan(result.baseline_accuracy));
}

TEST(Evaluation, IntervalsAreClopperPearson) {
  EXPECT_NEAR(ExactInterval(98, 100).lower, 0.929616, 1e-6);
  EXPECT_NEAR(ExactInterval(98, 100).upper, 0.997569, 1e-6);
  EXPECT_EQ(ExactInterval(0, 5).lower, 0);
  EXPECT_EQ(ExactInterval(5, 5).upper, 1);
}

TEST(Evaluation, TheFirstOfEqualScoresWinsInTopK) {
  const Evaluation result =
      EvaluateByHand({{.classes = {"a", "b", "c"}}, {1, 2}, {0.4, 0.3, 0.3, 0.4, 0.3, 0.3}, 3});
  EXPECT_EQ(result.top_k.at(2), 0.5);
}

TEST(Evaluation, LogitsRankApartWhereTheirProbabilitiesTie) {
  const Evaluation result =
      EvaluateByHand(OneScoreRows({0, 0, 1, 1, 0}, {41, 43, 47, 52, -INFINITY}, ScoreKind::kLogit));
  EXPECT_EQ(result.areas.roc_auc, 1);
  EXPECT_EQ(result.ViewCurve().thresholds, (std::vector<double>{1, 0}));
  EXPECT_DOUBLE_EQ(result.log_loss, (41.0 + 43.0) / 5);
}

TEST(Evaluation, EqualLogitsMeetTheirExactProbability) {
  const Evaluation result = EvaluateByHand(
      {{.score_kind = ScoreKind::kLogit, .classes = {"a", "b", "c", "d"}}, {0}, {3, 3, 3, 3}, 4});
  EXPECT_EQ(result.At(0.25).outcomes.true_positives, 1);
  EXPECT_EQ(result.At(std::nextafter(0.25, 1)).outcomes.true_positives, 0);
}

TEST(Evaluation, ThePositiveClassIsMatchedAsALabelIs) {
  Predictions rows = OneScoreRows({0, 1}, {0.25, 0.75});
  const auto positive = [&](const char* name) {
    return EvaluateByHand(rows, {.positive = name}).positive;
  };
  EXPECT_EQ(positive("False"), "0");
  EXPECT_EQ(positive("yes"), "1");
  rows.schema.classes = {"Iris-setosa", "Iris-virginica"};
  EXPECT_EQ(positive("iris_setosa"), "Iris-setosa");
}

TEST(Evaluation, OneScoreIsAPairInTheOtherViews) {
  const Predictions rows = OneScoreRows({0, 1, 1, 0}, {0.125, 0.25, 0.875, 0.5});
  EXPECT_EQ(EvaluateByHand(rows).At(0.5).outcomes, (WeightedOutcomes{1, 1, 1, 1}));
  EXPECT_EQ(EvaluateByHand(rows).accuracy, 0.75);
  EXPECT_EQ(EvaluateByHand(rows, {View::kTop1}).At(0.75).outcomes, (WeightedOutcomes{2, 1, 0, 1}));
  EXPECT_EQ(EvaluateByHand(rows, {.positive = "0.0"}).At(0.5).outcomes,
            (WeightedOutcomes{2, 1, 1, 0}));
}

TEST(Evaluation, TinyScoresDoNotTieForTheOtherClass) {
  const Evaluation result = EvaluateByHand(OneScoreRows({0, 1}, {1e-30, 1e-20}));
  EXPECT_EQ(result.per_class[0].roc_auc, 1);
}

TEST(Evaluation, ThresholdsAreRoundedToTheScoresType) {
  Predictions rows = OneScoreRows({1}, {0.7F});
  EXPECT_EQ(EvaluateByHand(rows, {.thresholds = {0.7}}).thresholds[0].outcomes.accepted(), 0);
  rows.score_type = ScoreType::kFloat32;
  EXPECT_EQ(EvaluateByHand(rows, {.thresholds = {0.7}}).thresholds[0].outcomes.accepted(), 1);
  EXPECT_EQ(EvaluateByHand(rows).At(0.7).outcomes.accepted(), 1);
}

TEST(Evaluation, SaysWhenAccuracyFlatters) {
  Predictions rows = {{Layout::kNoScores, {}, {"red", "blue"}}, std::vector<int32_t>(17, 0)};
  rows.predictions = rows.labels;
  rows.labels.insert(rows.labels.end(), {1, 1, 1});
  rows.predictions.insert(rows.predictions.end(), {1, 0, 0});
  EXPECT_EQ(EvaluateByHand(rows).warnings,
            std::vector<std::string>{
                "Accuracy flatters: it is 90.0%, but class \"blue\" has 1 right of 3."});
  rows.predictions = rows.labels;
  EXPECT_TRUE(EvaluateByHand(rows).warnings.empty());
}

TEST(Evaluation, RefusesBadRowsAndViewsByName) {
  const auto evaluating = [](const Predictions& rows, const EvaluationOptions& options = {}) {
    return [=] { EvaluateByHand(rows, options); };
  };
  using testing::FailsSaying;
  EXPECT_TRUE(FailsSaying("Row 2 has a score of 1.5", evaluating(OneScoreRows({0, 1}, {0, 1.5}))));
  EXPECT_TRUE(FailsSaying("label of row 1 is 2", evaluating(OneScoreRows({2}, {0.5}))));
  EXPECT_TRUE(FailsSaying("2 labels but 1", evaluating(OneScoreRows({0, 1}, {0.5}))));
  EXPECT_TRUE(FailsSaying("no rows", evaluating(OneScoreRows({}, {}))));
  EXPECT_TRUE(FailsSaying("\"cat\"", evaluating(OneScoreRows({0}, {0.5}), {.positive = "cat"})));
  Predictions weighted = OneScoreRows({0}, {0.5});
  weighted.weights = {-1};
  EXPECT_TRUE(FailsSaying("weight of row 1 is -1", evaluating(weighted)));
  weighted.weights = {0};
  EXPECT_TRUE(FailsSaying("All weights are 0", evaluating(weighted)));
}

}  // namespace
}  // namespace neural::metrics
