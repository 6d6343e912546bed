#include "neural/report/gate.h"

#include <gtest/gtest.h>

#include "neural/metrics/evaluator.h"
#include "support/error_message.h"

namespace neural::report {
namespace {

// Right at 0.9 and 0.7, wrong at 0.7 and a hair.
metrics::Evaluation GatedEvaluation(bool bounded = false) {
  ThreadPool pool(1);
  const Predictions rows = {
      {.classes = {"v1.0", "a@b"}}, {0, 1, 1}, {0.9, 0.1, 0.3, 0.7, 0.7 + 1e-12, 0.3}, 2};
  return metrics::Evaluate(rows.Batch(), {.bounded = bounded}, pool);
}

TEST(Gate, ComparesAnyFigureOfTheJson) {
  const metrics::Evaluation evaluation = GatedEvaluation();
  for (const char* text :
       {"precision@0.8>=1", " coverage @ 0.6 <= 1 ", "fp@0.6>=1", "top_k.2>=1",
        "macro.recall>=0.75", "per_class.v1.0.precision<=0.5", "per_class.a@b.recall>=0.5",
        "confusion_matrix.1.0>=1", "precision_interval.0@0.8>=0.02"}) {
    EXPECT_TRUE(Gate(text).Check(evaluation).holds) << text;
  }
  for (const char* text : {"accuracy>=0.67", "rows<=2", "precision@0.95>=0", "precision@0.95<=1"}) {
    EXPECT_FALSE(Gate(text).Check(evaluation).holds) << text;
  }
}

TEST(Gate, JudgesABoundedAreaByItsWorseBound) {
  const metrics::Evaluation evaluation = GatedEvaluation(true);  // The AUC is 0.5 to 1.
  EXPECT_TRUE(Gate("roc_auc>=0.5").Check(evaluation).holds);
  EXPECT_FALSE(Gate("roc_auc>=0.6").Check(evaluation).holds);
  EXPECT_FALSE(Gate("roc_auc<=0.9").Check(evaluation).holds);
}

TEST(Gate, RefusesWhatItCannotRead) {
  const metrics::Evaluation evaluation = GatedEvaluation();
  for (const char* text :
       {"", "ece", "=1", ">=1", "ece>0.1", "ece>=", "ece>=nan", "precision@x>=1", "acuracy>=1",
        "precision>=1", "macro>=1", "view>=1", "ece@0.5<=1", "per_class.1.support>=2"}) {
    EXPECT_TRUE(testing::FailsSaying("--require", [&] { Gate(text).Check(evaluation); })) << text;
  }
}

}  // namespace
}  // namespace neural::report
