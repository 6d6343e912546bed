#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "neural/metrics/accuracy.h"
#include "support/error_message.h"

namespace neural::metrics {
namespace {

using testing::FailsSaying;

void AddOneAnswer(Metric& metric, bool right) {
  metric.AddResults(Tensor({1, 2}, {0.9F, 0.1F}), std::vector<int32_t>{right ? 0 : 1});
}

TEST(Metric, KeepsEverythingByDefaultAndTheLatestBatchesInAWindow) {
  Accuracy all;
  Accuracy latest(2);
  for (const bool right : {true, true, true, false}) {
    AddOneAnswer(all, right);
    AddOneAnswer(latest, right);
  }
  EXPECT_EQ(all.Calculate(), 0.75);
  EXPECT_EQ(latest.Calculate(), 0.5);
  all.Reset();
  EXPECT_TRUE(std::isnan(all.Calculate()));
}

TEST(Metric, TheFirstOfEqualScoresWins) {
  Accuracy accuracy;
  accuracy.AddResults(Tensor({3, 3}, {0.2F, 0.4F, 0.4F, 0.2F, 0.4F, 0.4F, 0.2F, 0.4F, 0.4F}),
                      Tensor({3}, {1, 1, 2}));
  EXPECT_EQ(accuracy.Calculate(), 2.0 / 3);
}

TEST(Metric, ReadsAViewOfTheCallersMemory) {
  const std::vector<float> padded = {0.9F, 0.1F, 7, 0.3F, 0.7F, 7};
  Accuracy accuracy;
  accuracy.AddResults(MatrixView(padded.data(), 2, 2, 3), Tensor({2}, {0, 1}));
  EXPECT_EQ(accuracy.Calculate(), 1);
}

TEST(Metric, RefusesBadBatchesAndKeepsWhatItHad) {
  Accuracy accuracy;
  AddOneAnswer(accuracy, true);
  const Tensor outputs({2, 2}, {0.9F, 0.1F, 0.9F, 0.1F});
  const auto adding = [&](const Tensor& scores, const Tensor& targets) {
    return [=, &accuracy] { accuracy.AddResults(scores, targets); };
  };
  EXPECT_TRUE(FailsSaying("2 x 2 but the targets 2 x 3", adding(outputs, Tensor({2, 3}))));
  EXPECT_TRUE(FailsSaying("but the targets 3 x 2", adding(outputs, Tensor({3, 2}))));
  EXPECT_TRUE(FailsSaying("row 2 is not one-hot", adding(outputs, Tensor({2, 2}, {0, 1, 1, 1}))));
  EXPECT_TRUE(FailsSaying("row 1 is not one-hot", adding(outputs, Tensor({2, 2}, {0, 0, 0, 1}))));
  EXPECT_TRUE(FailsSaying("not a class index", adding(outputs, Tensor({2}, {1, 2}))));
  EXPECT_TRUE(FailsSaying("not a class index", adding(outputs, Tensor({2}, {1, 0.5F}))));
  EXPECT_TRUE(FailsSaying("Row 2 has a score that is NaN",
                          adding(Tensor({2, 2}, {1, 0, 1, NAN}), Tensor({2}, {1, 1}))));
  EXPECT_TRUE(FailsSaying("a column for each class", adding(Tensor({2}), Tensor({2}))));
  EXPECT_TRUE(FailsSaying("NaN", [&] { accuracy.Calculate(NAN); }));
  EXPECT_EQ(accuracy.Calculate(), 1);
}

}  // namespace
}  // namespace neural::metrics
