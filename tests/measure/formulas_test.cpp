#include <gtest/gtest.h>

#include "neural/metrics/accuracy.h"
#include "neural/metrics/coverage.h"
#include "neural/metrics/decision_accuracy.h"
#include "neural/metrics/f1.h"
#include "neural/metrics/recall.h"
#include "support/worked_example.h"

namespace neural::metrics {
namespace {

// At 0.7 the example has TP 1, FP 0, TN 2, FN 1; at 0.45, TP 2, FP 1, TN 1, FN 0.
template <typename MetricType>
void ExpectOnWorkedExample(const char* name, double at_70, double at_45) {
  const auto metric = testing::OnWorkedExample<MetricType>();
  EXPECT_EQ(metric.GetName(), name);
  EXPECT_EQ(metric.Calculate(0.7), at_70);
  EXPECT_EQ(metric.Calculate(0.45), at_45);
}

TEST(Formulas, Recall) { ExpectOnWorkedExample<Recall>("recall", 0.5, 1); }
TEST(Formulas, F1) { ExpectOnWorkedExample<F1>("f1", 2.0 / 3, 0.8); }
TEST(Formulas, Coverage) { ExpectOnWorkedExample<Coverage>("coverage", 0.25, 0.75); }
TEST(Formulas, AccuracyTakesNoThreshold) { ExpectOnWorkedExample<Accuracy>("accuracy", 0.5, 0.5); }

TEST(Formulas, DecisionAccuracy) {
  ExpectOnWorkedExample<DecisionAccuracy>("decision_accuracy", 0.75, 0.75);
  EXPECT_EQ(testing::OnWorkedExample<DecisionAccuracy>().Calculate(0.5), 1);
}

}  // namespace
}  // namespace neural::metrics
