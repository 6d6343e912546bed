#include "data/split.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <vector>

#include "neural/core/random.h"

namespace neural::data {
namespace {

using ::testing::ElementsAre;

RowSplit SplitOf(RowSplitter splitter, size_t holdout, size_t validation, size_t folds = 1) {
  splitter.HoldOut(holdout);
  return std::move(splitter).Finish(validation, folds);
}

TEST(RowSplitter, PartsAllRowsAndHoldsOutEachEquallyOften) {
  const Groups alone(20);
  std::vector<int> times_held_out(20);
  for (uint64_t seed = 0; seed < 2000; ++seed) {
    const RowSplit split = SplitOf({alone, seed}, 5, 3);
    ASSERT_EQ(split.holdout, SplitOf({alone, seed}, 5, 0).holdout);
    ASSERT_EQ(split.validation.size(), 3U);
    std::set<size_t> all;
    for (const auto& part : {split.training, split.validation, split.holdout})
      all.insert(part.begin(), part.end());
    ASSERT_EQ(all.size(), 20U);
    ASSERT_EQ(split.training.size(), 12U);
    for (const size_t row : split.holdout) ++times_held_out[row];
  }
  for (const int times : times_held_out) EXPECT_NEAR(times, 500, 80);
}

TEST(RowSplitter, NeverPartsAGroup) {
  for (uint64_t seed = 0; seed < 50; ++seed) {
    Random random(seed);
    std::vector<uint64_t> keys(300);
    for (uint64_t& key : keys) key = 1 + random.Below(1 + random.Below(90));
    const Groups groups = Groups::OfEqualKeys(keys);
    const RowSplit split = SplitOf({groups, seed}, 60, 120, 4);
    std::map<uint64_t, std::set<int>> places;
    for (const size_t row : split.training) places[keys[row]].insert(-1);
    for (const size_t row : split.holdout) places[keys[row]].insert(-2);
    for (size_t i = 0; i < split.validation.size(); ++i)
      places[keys[split.validation[i]]].insert(split.folds[i]);
    for (const auto& [key, where] : places) ASSERT_EQ(where.size(), 1U);
    EXPECT_NEAR(split.holdout.size(), 60, 2);
    EXPECT_EQ(std::set(split.folds.begin(), split.folds.end()).size(), 4U);
  }
}

TEST(RowSplitter, TakesTheSmallestGroupWhereNoneFitsButNeverTheLast) {
  const Groups two = Groups::OfEqualKeys(std::vector<uint64_t>{1, 1, 1, 2, 2, 1});
  const RowSplit split = SplitOf({two, 1}, 1, 1);
  EXPECT_THAT(split.holdout, ElementsAre(3, 4));
  EXPECT_THAT(split.training, ElementsAre(0, 1, 2, 5));
}

TEST(RowSplitter, HoldsOutTheLatestAndCutsBetweenTimes) {
  const std::vector<double> times = {9, NAN, 9, 8, 8, 8, 8, 4, 3, 2, 1, 0};
  const Groups alone(times.size());
  EXPECT_THAT(SplitOf({alone, times, 1}, 3, 0).holdout, ElementsAre(0, 2));
  const RowSplit split = SplitOf({alone, times, 1}, 5, 4, 2);
  EXPECT_THAT(split.holdout, ElementsAre(0, 2, 3, 4, 5, 6));
  EXPECT_THAT(split.validation, ElementsAre(7, 8, 9, 10));
  EXPECT_THAT(split.folds, ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(split.training, ElementsAre(1, 11));
  EXPECT_EQ(RowSplitter(alone, std::vector<double>(12, 5), 1).HoldOut(3), 0U);
}

TEST(TimeOrder, RunsEitherWayAndForgivesALateRow) {
  std::vector<double> times(200);
  for (size_t row = 0; row < times.size(); ++row) times[row] = std::floor(row / 7.0);
  times[50] = NAN;
  times[120] = 0;
  EXPECT_TRUE(AreInTimeOrder(times));
  std::ranges::reverse(times);
  EXPECT_TRUE(AreInTimeOrder(times));
  Random(1).Shuffle(std::span(times));
  EXPECT_FALSE(AreInTimeOrder(times));
  EXPECT_FALSE(AreInTimeOrder(std::vector<double>(200, 3)));
  EXPECT_FALSE(AreInTimeOrder(std::vector<double>{1, 2, 3}));
}

}  // namespace
}  // namespace neural::data
