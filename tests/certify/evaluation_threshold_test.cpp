#include <gtest/gtest.h>

#include <cmath>

#include "neural/core/error.h"
#include "neural/core/random.h"
#include "neural/metrics/threshold.h"
#include "support/error_message.h"

namespace neural::metrics {
namespace {

// Calibrated confidences, most of them near 1.
Predictions CalibratedAnswers(size_t rows, ScoreType type = ScoreType::kFloat64) {
  Predictions answers{.schema = {Layout::kCorrectness}, .score_columns = 1, .score_type = type};
  Random random(1);
  for (size_t row = 0; row < rows; ++row) {
    const auto confidence = static_cast<float>(1 - std::pow(random.Uniform(), 6) / 2);
    answers.scores.push_back(confidence);
    answers.labels.push_back(random.Uniform() < confidence ? 1 : 0);
  }
  return answers;
}

TEST(ThresholdOfEvaluation, IsShortAndAcceptsTheRowsThatItCounted) {
  ThreadPool pool(1);
  const Evaluation evaluation =
      Evaluate(CalibratedAnswers(3000, ScoreType::kFloat32).Batch(), {}, pool);
  const ThresholdChoice choice = ChooseThreshold(evaluation, {});
  const double exact = ChooseThreshold(evaluation.ViewCurve(), {}).threshold;
  EXPECT_NE(choice.threshold, exact);
  EXPECT_EQ(static_cast<float>(choice.threshold), exact);
  EXPECT_EQ(evaluation.At(choice.threshold).outcomes, choice.outcomes);
}

TEST(ThresholdOfEvaluation, FromABoundedEvaluationIsExactAndNoBolder) {
  ThreadPool pool(1);
  const Predictions answers = CalibratedAnswers(50'000);
  const Evaluation exact = Evaluate(answers.Batch(), {}, pool);
  const Evaluation bounded = Evaluate(answers.Batch(), {.bounded = true}, pool);
  ASSERT_LT(bounded.ViewCurve().size(), exact.ViewCurve().size());
  for (const Goal goal : {Goal::kPrecision, Goal::kRecall}) {
    const ThresholdChoice coarse = ChooseThreshold(bounded, {goal});
    const ThresholdChoice fine = ChooseThreshold(exact, {goal});
    ASSERT_TRUE(coarse.guaranteed() && coarse.bounded);
    EXPECT_EQ(exact.At(coarse.threshold).outcomes, coarse.outcomes);
    const double more = coarse.outcomes.accepted() - fine.outcomes.accepted();
    EXPECT_GE(goal == Goal::kRecall ? more : -more, 0);
    EXPECT_LE(std::abs(more), 20);
  }
}

TEST(ThresholdOfEvaluation, HasThePolicyThatTheRowsAndTheirCurveGive) {
  ThreadPool pool(1);
  Predictions rows = CalibratedAnswers(3000);
  rows.schema = {.layout = Layout::kOneScore, .classes = {"0", "1"}};
  const Evaluation evaluation = Evaluate(rows.Batch(), {}, pool);
  for (const ThresholdTarget& target :
       {ThresholdTarget{.value = 0.97},
        {.goal = Goal::kRecall, .value = 0.9},
        {.value = 0.97, .reject = RejectTarget{Goal::kRecall, 0.95}}}) {
    const ThresholdChoice of_rows = ChooseThreshold(rows.Batch(), {}, target, pool);
    ASSERT_TRUE(of_rows.met());
    for (const ThresholdChoice& other :
         {ChooseThreshold(evaluation, target), ChooseThreshold(evaluation.ViewCurve(), target)}) {
      EXPECT_EQ(other.outcomes, of_rows.outcomes);
      EXPECT_EQ(other.policy, of_rows.policy);
    }
  }
}

TEST(ThresholdOfEvaluation, GivesWeightedRowsNoGuarantee) {
  ThreadPool pool(1);
  Predictions answers = CalibratedAnswers(500);
  answers.weights.assign(500, 100);
  EXPECT_THROW(ChooseThreshold(answers.Batch(), {}, {}, pool), Error);
  EXPECT_TRUE(ChooseThreshold(answers.Batch(), {}, {.empirical = true}, pool).met());
}

}  // namespace
}  // namespace neural::metrics
