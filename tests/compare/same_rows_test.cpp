#include <gtest/gtest.h>

#include "neural/metrics/comparison.h"
#include "support/error_message.h"

namespace neural::metrics {
namespace {

TEST(Compare, MatchesClassesByNameAndNamesTheFirstRowThatDiffers) {
  ThreadPool pool(1);
  const Predictions a{.schema = {.classes = {"cat", "dog"}},
                      .labels = {0, 1, 1},
                      .scores = {0.9, 0.1, 0.2, 0.8, 0.3, 0.7},
                      .score_columns = 2};
  Predictions b{.schema = {.classes = {"dog", "cat"}},
                .labels = {1, 0, 0},
                .scores = {0.1, 0.9, 0.8, 0.2, 0.4, 0.6},
                .score_columns = 2};
  const Comparison comparison = Compare(a.Batch(), b.Batch(), {}, pool);
  EXPECT_EQ(comparison.a.only_right, 1);
  EXPECT_EQ(comparison.b.only_right, 0);
  EXPECT_DOUBLE_EQ(comparison.differences.front().difference(), 1.0 / 3);

  b.labels = {1, 1, 1};
  EXPECT_TRUE(testing::FailsSaying(R"(A, row 2 has "dog", but B, row 2 has "cat")",
                                   [&] { Compare(a.Batch(), b.Batch(), {}, pool); }));
}

}  // namespace
}  // namespace neural::metrics
