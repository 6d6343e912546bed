#include "neural/metrics/evaluator.h"

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "support/error_message.h"
#include "support/random_predictions.h"

namespace neural::metrics {
namespace {

using testing::MakeRandomPredictions;
using testing::RowsOf;

void ExpectSameFigures(const Evaluation& found, const Evaluation& expected) {
  EXPECT_EQ(found.rows, expected.rows);
  EXPECT_EQ(found.accuracy, expected.accuracy);
  EXPECT_EQ(found.mcc, expected.mcc);
  EXPECT_EQ(found.top_k, expected.top_k);
  EXPECT_NEAR(found.log_loss, expected.log_loss, 1e-12);
  EXPECT_NEAR(found.ece, expected.ece, 1e-12);
  for (size_t i = 0; i < expected.thresholds.size(); ++i) {
    EXPECT_EQ(found.thresholds[i].outcomes, expected.thresholds[i].outcomes);
    EXPECT_EQ(found.slices[2].thresholds[i].outcomes, expected.slices[2].thresholds[i].outcomes);
  }
  for (size_t i = 0; i < expected.mistakes.size(); ++i) {
    EXPECT_EQ(found.mistakes[i].line, expected.mistakes[i].line);
  }
}

TEST(Evaluator, PartsMergeToTheWholeThroughBytesAndInAnyOrder) {
  ThreadPool one(1);
  ThreadPool three(3);
  for (const bool bounded : {false, true}) {
    for (const ScoreKind kind : {ScoreKind::kProbability, ScoreKind::kLogit, ScoreKind::kRaw}) {
      Predictions rows = MakeRandomPredictions(9000, 4, kind, 5);
      if (kind == ScoreKind::kLogit) rows.weights.assign(rows.slices.begin(), rows.slices.end());
      const EvaluationOptions options = {.bounded = bounded};
      Evaluator merged(options);
      for (const auto& [begin, end] : {std::pair{8000, 9000}, {0, 1}, {1, 1}, {1, 8000}}) {
        Evaluator part(options);
        part.Add(RowsOf(rows, begin, end), three);
        merged.Merge(Evaluator::Deserialize(part.Serialize()));
      }
      const Evaluation whole = Evaluate(rows.Batch(), options, one);
      const Evaluation found = merged.Compute(three);
      if (kind != ScoreKind::kRaw) ExpectSameFigures(found, whole);
      EXPECT_EQ(found.areas.average_precision, whole.areas.average_precision);
      EXPECT_EQ(found.macro.roc_auc, whole.macro.roc_auc);
      EXPECT_EQ(found.ViewCurve().true_positives, whole.ViewCurve().true_positives);
    }
  }
}

void ExpectWithin(double exact, const Interval& bounds, double width) {
  EXPECT_LE(bounds.lower, exact + 1e-12);
  EXPECT_GE(bounds.upper, exact - 1e-12);
  EXPECT_LT(bounds.upper - bounds.lower, width);
}

TEST(Evaluator, BoundedCountsAreExactAndItsBoundsHoldTheExactAreas) {
  ThreadPool pool(2);
  for (const ScoreKind kind : {ScoreKind::kProbability, ScoreKind::kLogit, ScoreKind::kRaw}) {
    for (const size_t classes : {1, 12}) {
      Predictions rows = MakeRandomPredictions(6000, std::max<size_t>(classes, 2), kind, classes);
      if (classes == 1) {
        for (size_t row = 0; row < rows.labels.size(); ++row) {
          rows.scores[row] = rows.scores[2 * row + 1];
          rows.weights.push_back(0.25 * (1 + rows.slices[row]));
        }
        rows.scores.resize(rows.labels.size());
        rows.score_columns = 1;
        rows.schema.layout = Layout::kOneScore;
      }
      const Evaluation exact = Evaluate(rows.Batch(), {}, pool);
      const Evaluation bounded = Evaluate(rows.Batch(), {.bounded = true}, pool);
      EXPECT_EQ(bounded.At(0.9).outcomes, exact.At(0.9).outcomes);
      ExpectWithin(exact.areas.average_precision, bounded.average_precision_bounds, 2e-4);
      ExpectWithin(exact.areas.roc_auc, bounded.roc_auc_bounds, 2e-4);
      for (size_t i = 0; i < exact.classes.size(); ++i) {
        const ClassFigures& own = bounded.per_class[i];
        ExpectWithin(exact.per_class[i].average_precision, own.average_precision_bounds, 2e-3);
        ExpectWithin(exact.per_class[i].roc_auc, own.roc_auc_bounds, 2e-3);
      }
      const Curve curve = bounded.ViewCurve();
      EXPECT_EQ(curve.At(100), exact.At(curve.thresholds[100]).outcomes);
      EXPECT_TRUE(testing::FailsSaying("in advance", [&] { bounded.At(0.123); }));
    }
  }
}

TEST(Evaluator, BoundsSpanBothOrdersOfTwoScoresInOneBin) {
  ThreadPool pool(1);
  const Predictions rows = {{Layout::kCorrectness}, {1, 0}, {0.7, 0.7 + 1e-12}, 1};
  const Evaluation result = Evaluate(rows.Batch(), {.bounded = true}, pool);
  EXPECT_EQ(result.roc_auc_bounds.lower, 0);
  EXPECT_EQ(result.roc_auc_bounds.upper, 1);
  EXPECT_LE(result.average_precision_bounds.lower, 0.5);
  EXPECT_EQ(result.average_precision_bounds.upper, 1);
}

TEST(Evaluator, MatchesClassesByNameAndSortsThemNaturally) {
  ThreadPool pool(1);
  Predictions first = {{Layout::kNoScores, {}, {"10", "2"}, false}, {0, 1}};
  Predictions second = {{Layout::kNoScores, {}, {"2", "1"}, false}, {0, 1}};
  first.predictions = {0, 0};
  second.predictions = {0, 1};
  Evaluator evaluator;
  evaluator.Add(first.Batch(), pool);
  evaluator.Add(second.Batch(), pool);
  const Evaluation result = evaluator.Compute(pool);
  EXPECT_EQ(result.classes, (std::vector<std::string>{"1", "2", "10"}));
  EXPECT_EQ(result.per_class[1].recall, 0.5);
  EXPECT_EQ(result.per_class[2].precision, 0.5);
}

TEST(Evaluator, ARefusedBatchAddsNothing) {
  ThreadPool pool(2);
  Predictions rows = MakeRandomPredictions(20'000, 3, ScoreKind::kProbability, 1);
  Evaluator evaluator;
  evaluator.Add(RowsOf(rows, 0, 10), pool);
  const std::string before = evaluator.Serialize();
  rows.scores.back() = NAN;
  EXPECT_TRUE(testing::FailsSaying("Row 20000", [&] { evaluator.Add(rows.Batch(), pool); }));
  const Predictions other = MakeRandomPredictions(5, 4, ScoreKind::kProbability, 1);
  EXPECT_TRUE(testing::FailsSaying("classes", [&] { evaluator.Add(other.Batch(), pool); }));
  EXPECT_TRUE(testing::FailsSaying("options", [&] { evaluator.Merge(Evaluator({View::kTop1})); }));
  EXPECT_EQ(evaluator.Serialize(), before);
}

std::string EvaluatorFixture(const std::string& name) {
  std::ostringstream bytes;
  bytes << std::ifstream("tests/fixtures/" + name, std::ios::binary).rdbuf();
  return bytes.str();
}

// The fixtures hold the worked example, its rows in slices x, y, x, y, at thresholds 0.7 and 0.45.
TEST(Evaluator, OpensFormatVersion1) {
  ThreadPool pool(1);
  for (const char* name : {"evaluator-v1.bin", "evaluator-bounded-v1.bin"}) {
    Evaluator evaluator = Evaluator::Deserialize(EvaluatorFixture(name));
    // New rows must fall into the same bins as the stored ones.
    Predictions more = {
        {.classes = {"a", "b", "c"}, .slice_names = {"x"}}, {1}, {0.8, 0.1, 0.1}, 3};
    more.slices = {0};
    evaluator.Add(more.Batch(), pool);
    const Evaluation result = evaluator.Compute(pool);
    EXPECT_EQ(result.thresholds[1].outcomes, (WeightedOutcomes{2, 2, 1, 0}));
    EXPECT_EQ(result.ViewCurve().thresholds, (std::vector<double>{0.8, 0.55, 0.45, 0.38}));
    EXPECT_DOUBLE_EQ(result.per_class[0].roc_auc, 3.5 / 6);
    EXPECT_EQ(result.slices[1].accuracy, 0.5);
    EXPECT_EQ(result.mistakes.size(), 3U);
  }
}

// Two rows of logits in the columns "s_a" and "s_b". The first is predicted against its scores.
TEST(Evaluator, OpensFormatVersion3) {
  ThreadPool pool(1);
  const Evaluation result =
      Evaluator::Deserialize(EvaluatorFixture("evaluator-v3.bin")).Compute(pool);
  EXPECT_EQ(result.accuracy, 0.5);
  EXPECT_EQ(result.output.score_columns, (std::vector<std::string>{"s_a", "s_b"}));
  EXPECT_TRUE(result.output.saved_prediction && result.output.unlike_probabilities);
}

TEST(Evaluator, RefusesDamagedForeignAndNewerBytes) {
  std::string bytes = EvaluatorFixture("evaluator-v1.bin");
  for (size_t kept = 0; kept < bytes.size(); ++kept) {
    EXPECT_THROW(Evaluator::Deserialize(bytes.substr(0, kept)), Error);
    std::string flipped = bytes;
    flipped[kept] ^= 4;
    EXPECT_THROW(Evaluator::Deserialize(flipped), Error);
  }
  EXPECT_TRUE(testing::FailsSaying("damaged", [&] { Evaluator::Deserialize(bytes + "x"); }));
  bytes.at(16) = 4;
  EXPECT_TRUE(testing::FailsSaying("version 4", [&] { Evaluator::Deserialize(bytes); }));
}

}  // namespace
}  // namespace neural::metrics
