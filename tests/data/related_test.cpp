#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <vector>

#include "core/hash.h"
#include "data/related/copies.h"
#include "data/related/groups.h"
#include "data/related/near_pictures.h"

namespace neural::data {
namespace {

using ::testing::ElementsAre;

std::vector<size_t> FirstRowsOf(const Groups& groups) {
  std::vector<size_t> first(groups.rows());
  for (size_t row = 0; row < first.size(); ++row) first[row] = groups.FirstOf(row);
  return first;
}

TEST(Groups, EqualKeysGoTogetherAndBlanksAlone) {
  const Groups groups = Groups::OfEqualKeys(std::vector<uint64_t>{7, 0, 23, 7, 0, 23, 7, 39});
  EXPECT_THAT(FirstRowsOf(groups), ElementsAre(0, 1, 2, 0, 4, 2, 0, 7));
  EXPECT_EQ(groups.count(), 5U);
  EXPECT_EQ(groups.RelatedRows(), 5U);
  EXPECT_EQ(groups.LargestSize(), 3U);
  EXPECT_THAT(FirstRowsOf(groups.Among(std::vector<size_t>{2, 3, 4, 6})), ElementsAre(0, 1, 2, 1));
}

TEST(Groups, JoinAsARepeatedSweepDoes) {
  for (uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed);
    std::vector<uint64_t> left(40);
    std::vector<uint64_t> right(40);
    for (auto* keys : {&left, &right}) {
      for (uint64_t& key : *keys) key = 1 + random.Below(50);
    }
    std::vector<size_t> expected(40);
    std::iota(expected.begin(), expected.end(), 0);
    for (size_t step = 0; step < 40 * 40 * 20; ++step) {
      const size_t a = step % 40;
      const size_t b = step / 40 % 40;
      if (left[a] == left[b] || right[a] == right[b])
        expected[a] = std::min(expected[a], expected[b]);
    }
    EXPECT_EQ(FirstRowsOf(Groups::OfEqualKeys(left).JoinedWith(Groups::OfEqualKeys(right))),
              expected);
  }
}

// Each of the random rows stands `times` times.
Tensor RowsOfCategories(size_t rows, size_t columns, size_t categories, size_t times = 1) {
  Tensor values({rows * times, columns});
  for (size_t row = 0; row < values.rows(); ++row) {
    Random random(row % rows);
    for (size_t i = 0; i < columns; ++i) values(row, i) = random.Below(categories);
  }
  return values;
}

TEST(Copies, ChanceIsWhatShufflingEachColumnGives) {
  for (const size_t categories : {6, 12, 20}) {
    Tensor values = RowsOfCategories(500, 3, categories, 2);
    const double worked_out = ShareEqualByChance(values);
    Random random(9);
    for (size_t i = 0; i < 3; ++i) {
      for (size_t row = 999; row > 0; --row)
        std::swap(values(row, i), values(random.Below(row + 1), i));
    }
    std::map<std::vector<float>, int> counts;
    for (size_t row = 0; row < 1000; ++row)
      ++counts[{values(row, 0), values(row, 1), values(row, 2)}];
    double repeating = 0;
    for (const auto& [row, count] : counts) repeating += count > 1 ? count : 0;
    EXPECT_NEAR(worked_out, repeating / 1000, 0.05);
  }
}

TEST(Copies, AreEqualRowsThatChanceDoesNotExplain) {
  ThreadPool pool(2);
  EXPECT_EQ(FindCopies(RowsOfCategories(300, 8, 50, 3), pool).count(), 300U);
  // Nearly all, a third and a few of these rows meet another by chance.
  for (const size_t categories : {4, 14, 40})
    EXPECT_FALSE(FindCopies(RowsOfCategories(1000, 3, categories), pool).any_related());

  Tensor values = RowsOfCategories(1000, 8, 50);
  values(3, 0) = NAN;
  std::ranges::copy(values.view().Row(3), &values(900, 0));
  const Groups one_pair = FindCopies(values, pool);
  EXPECT_EQ(one_pair.count(), 999U);
  EXPECT_EQ(one_pair.FirstOf(900), 3U);
}

class NearPicturesTest : public ::testing::Test {
 protected:
  static constexpr ImageShape kShape = {32, 32, 3};

  // Waves of several lengths, in about 20..220, seen from `shift` pixels to the right.
  static std::vector<float> Scene(uint64_t seed, size_t shift = 0) {
    std::vector<float> values(kShape.values(), 120);
    Random random(seed);
    for (int wave = 1; wave <= 6; ++wave) {
      const double across = 0.3 * wave * (random.Uniform() - 0.5);
      const double down = 0.3 * wave * (random.Uniform() - 0.5);
      const double phase = 6 * random.Uniform();
      for (size_t i = 0; i < values.size(); ++i) {
        const size_t line = i / 96;
        values[i] += 17 * std::sin(across * (i / 3 % 32 + shift) + down * line + phase + i % 3);
      }
    }
    return values;
  }

  void Add(const std::vector<float>& scene, double gain = 1, double noise = 0) {
    Random random(pictures_.size());
    std::vector<uint8_t>& picture = pictures_.emplace_back();
    for (const float value : scene)
      picture.push_back(std::clamp(gain * value + noise * (2 * random.Uniform() - 1), 0.0, 255.0));
  }

  Groups Find() {
    std::vector<const uint8_t*> starts;
    starts.reserve(pictures_.size());
    for (const auto& picture : pictures_) starts.push_back(picture.data());
    ThreadPool pool(2);
    return FindNearPictures(starts, kShape, pool);
  }

  std::vector<std::vector<uint8_t>> pictures_;
};

TEST_F(NearPicturesTest, BrighterAndNoisierCopiesJoinTheirFirst) {
  for (const double gain : {1.0, 0.7, 1.5}) {
    for (uint64_t seed = 0; seed < 40; ++seed) Add(Scene(seed), gain, 2);
  }
  const Groups groups = Find();
  for (size_t row = 0; row < 120; ++row) EXPECT_EQ(groups.FirstOf(row), row % 40);
}

TEST_F(NearPicturesTest, ShiftedAndInvertedPicturesAreOthers) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    std::vector<float> scene = Scene(seed);
    Add(scene);
    Add(Scene(seed, 2));
    for (float& value : scene) value = 255 - value;
    Add(scene);
  }
  EXPECT_FALSE(Find().any_related());
}

TEST_F(NearPicturesTest, NearnessDoesNotChain) {
  const std::vector<float> from = Scene(1);
  const std::vector<float> to = Scene(2);
  for (int step = 0; step <= 50; ++step) {
    std::vector<float> blend(from.size());
    for (size_t i = 0; i < from.size(); ++i) blend[i] = std::lerp(from[i], to[i], step / 50.0F);
    Add(blend);
  }
  const Groups groups = Find();
  EXPECT_EQ(groups.FirstOf(1), 0U);
  EXPECT_LT(groups.LargestSize(), 15U);
}

TEST_F(NearPicturesTest, PlainPicturesGoTogetherOnlyIfEqual) {
  for (const float grey : {0, 90, 0, 200, 90}) Add(std::vector<float>(kShape.values(), grey));
  EXPECT_THAT(FirstRowsOf(Find()), ElementsAre(0, 1, 0, 3, 1));
}

}  // namespace
}  // namespace neural::data
