#include "kernels/sort.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "kernels/radix_sort.h"
#include "neural/core/random.h"
#include "support/every_target.h"
#include "support/normal.h"

namespace neural::kernels {
namespace {

template <typename Score>
void ExpectSortLikeTheStandardLibrary(size_t count) {
  using Key = SortKey<Score>;
  Random random(count);
  std::vector<Score> scores;
  std::vector<uint8_t> positive;
  std::array<std::vector<Score>, 2> expected;  // Negatives, positives.
  for (size_t i = 0; i < count; ++i) {
    const Score score = std::round(testing::Normal(random) * 20) / 4;
    scores.push_back(score < -9 ? -INFINITY : score);
    positive.push_back(random.Below(5) == 0 ? 1 : 0);
    if (scores.back() <= 6) expected[positive.back()].push_back(scores.back());
  }

  std::array<std::vector<Key>, 2> keys;
  keys.fill(std::vector<Key>(count + kSplitSlack));
  SplitOutput<Key> ends = {keys[1].data(), keys[0].data()};
  SplitKeys(scores, positive.data(), ToSortKey<Score>(-INFINITY), ToSortKey<Score>(6), ends);
  keys[0].resize(ends.negatives - keys[0].data());
  keys[1].resize(ends.positives - keys[1].data());
  for (const int side : {0, 1}) {
    SortKeys(keys[side]);
    std::ranges::sort(expected[side]);
    ASSERT_TRUE(std::ranges::equal(keys[side], expected[side], {}, FromSortKey<Score>));
  }

  std::vector<size_t> below(keys[1].size());
  std::vector<size_t> at_most(keys[1].size());
  CountBelow(keys[1], keys[0], below.data(), at_most.data());
  for (size_t i = 0; i < below.size(); ++i) {
    const auto equal = std::ranges::equal_range(expected[0], expected[1][i]);
    ASSERT_EQ(std::ptrdiff_t(below[i]), equal.begin() - expected[0].begin());
    ASSERT_EQ(std::ptrdiff_t(at_most[i]), equal.end() - expected[0].begin());
  }
}

// Uniform, skewed, clustered and constant keys, in numbers that take each path of the sort.
template <typename Key>
void ExpectRadixSortSorts() {
  Random random(3);
  for (const size_t count : {257, 5000, 70'000}) {
    for (const int shape : {0, 1, 2, 3}) {
      std::vector<Key> keys(count);
      Key checksum = 0;
      for (Key& key : keys) {
        const auto bits = static_cast<Key>(random.Next());
        const std::array<Key, 4> shapes = {
            bits, static_cast<Key>(bits >> bits % 29),
            static_cast<Key>(~(bits % 2 * kKeySignBit<Key> + bits % 999)), 7};
        key = shapes[shape];
        checksum += key * key + (key >> 7U);
      }
      RadixSort(keys, std::ranges::min(keys), std::ranges::max(keys));
      for (const Key key : keys) checksum -= key * key + (key >> 7U);
      EXPECT_TRUE(std::is_sorted(keys.data(), keys.data() + count)) << count << ' ' << shape;
      EXPECT_EQ(checksum, 0U);
    }
  }
}

TEST(Sort, RadixSortOrdersAndKeepsAllKeys) {
  ExpectRadixSortSorts<uint32_t>();
  ExpectRadixSortSorts<uint64_t>();
}

TEST(Sort, SplitsSortsAndCountsOnEveryTarget) {
  testing::OnEveryTarget([] {
    for (const size_t count : {0, 1, 17, 100, 3001}) {
      ExpectSortLikeTheStandardLibrary<float>(count);
      ExpectSortLikeTheStandardLibrary<double>(count);
    }
  });
}

}  // namespace
}  // namespace neural::kernels
