#include <gtest/gtest.h>

#include <cmath>

#include "core/score_type.h"
#include "neural/core/random.h"
#include "neural/core/tensor.h"
#include "support/error_message.h"

namespace neural {
namespace {

TEST(Tensor, IsAMatrixOfItsFirstDimensionByTheRest) {
  const Tensor tensor({2, 1, 3}, {1, 2, 3, 4, 5, 6});
  EXPECT_EQ(tensor.columns(), 3U);
  EXPECT_EQ(tensor(1, 0), 4);
  EXPECT_EQ(tensor.view().Rows(1, 2).Columns(1, 3)(0, 1), 6);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(tensor.values().data()) % 64, 0U);
}

TEST(Tensor, RefusesValuesThatDoNotFillItsShape) {
  EXPECT_TRUE(
      testing::FailsSaying("takes 4 values, but 3", [] { return Tensor({2, 2}, {1, 2, 3}); }));
  EXPECT_TRUE(testing::FailsSaying("memory", [] { return Tensor({SIZE_MAX, 2}); }));
}

TEST(ScoreType, Float16ValuesWidenAndSurviveTheirShortestForm) {
  EXPECT_EQ(WidenFloat16(0x3C00), 1);
  EXPECT_EQ(WidenFloat16(0xFBFF), -65504);
  EXPECT_EQ(WidenFloat16(0x0001), 0x1p-24);
  EXPECT_TRUE(std::isnan(WidenFloat16(0x7E00)));
  for (uint16_t bits = 0; bits < 0x7C00; bits += 7) {
    const double value = WidenFloat16(bits);
    ASSERT_EQ(RoundTo(ScoreType::kFloat16, ShortestEquivalent(ScoreType::kFloat16, value)), value);
  }
  EXPECT_EQ(RoundTo(ScoreType::kFloat16, 2049), 2048);  // A tie goes to the even neighbour.
}

TEST(ScoreType, AShortThresholdIsNeverAboveItsScore) {
  // As a float32, 0.7 is 0.699999988079..., and 0.1 is 0.100000001490...
  EXPECT_EQ(ShortestEquivalent(ScoreType::kFloat32, 0.7F), 0.69999998);
  EXPECT_EQ(ShortestEquivalent(ScoreType::kFloat32, 0.1F), 0.1);
  Random random(3);
  for (int i = 0; i < 2000; ++i) {
    const auto score =
        static_cast<float>(std::exp(30 * (random.Uniform() - 0.9)) * (i % 4 ? 1 : -1));
    const double threshold = ShortestEquivalent(ScoreType::kFloat32, score);
    ASSERT_LE(threshold, score);
    ASSERT_EQ(static_cast<float>(threshold), score);
  }
}

TEST(Random, UniformDrawsHaveMeanAHalfAndStreamsDiffer) {
  Random random(1);
  constexpr int kDraws = 40'000;
  double sum = 0;
  for (int i = 0; i < kDraws; ++i) sum += random.Uniform();
  EXPECT_NEAR(sum / kDraws, 0.5, 0.006);  // Four deviations.
  EXPECT_NE(Random(1, 0).Next(), Random(1, 1).Next());
}

}  // namespace
}  // namespace neural
