#include "neural/data/dataset.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "data/augmenter.h"
#include "support/error_message.h"

namespace neural::data {
namespace {

using testing::FailsSaying;

std::vector<float> FeaturesOf(const Dataset& rows, size_t row) {
  std::vector<float> features(rows.features());
  rows.CopyRow(row, features);
  return features;
}

TEST(Dataset, ASubsetOfASubsetKeepsRowsWithTheirLabels) {
  const Dataset all(Tensor({3, 2}, {1, 2, 3, 4, 5, 6}), {0, 1, 2}, 3);
  const Dataset some = all.Subset(std::vector<size_t>{2, 0}).Subset(std::vector<size_t>{1, 0, 0});
  EXPECT_TRUE(std::ranges::equal(some.labels(), std::vector{0, 2, 2}));
  EXPECT_EQ(FeaturesOf(some, 2), (std::vector<float>{5, 6}));
  EXPECT_TRUE(FailsSaying("index 3", [&] { all.Subset(std::vector<size_t>{3}); }));
}

TEST(Dataset, SharesPixelsAndScalesThemAsTheyAreRead) {
  const Dataset all({0, 2, 4, 6}, {1, 2}, {0, 1}, 2);
  const Dataset last = all.WithScaling({0.5F, -1}).Subset(std::vector<size_t>{1});
  EXPECT_EQ(last.Pixels(0).data(), all.Pixels(1).data());
  EXPECT_EQ(FeaturesOf(last, 0), (std::vector<float>{1, 2}));
}

TEST(Dataset, RefusesRowsAndLabelsThatDoNotMatch) {
  EXPECT_TRUE(FailsSaying("2 rows but 1 labels", [] { return Dataset(Tensor({2, 1}), {0}, 2); }));
  EXPECT_TRUE(FailsSaying("Row 1 has the label 2", [] { return Dataset(Tensor({1, 1}), {2}, 2); }));
  EXPECT_TRUE(FailsSaying("label -1", [] { return Dataset(Tensor({1, 1}), {-1}, 2); }));
  EXPECT_TRUE(FailsSaying("Feature 1 of row 2 is NaN",
                          [] { return Dataset(Tensor({2, 1}, {0, NAN}), {0, 0}, 2); }));
  EXPECT_TRUE(FailsSaying("2 x 2 images", [] { return Dataset({1, 2, 3}, {2, 2}, {0}, 2); }));
}

TEST(ChoosePixelScaling, KeepsTheZerosOfABlackGround) {
  EXPECT_EQ(ChoosePixelScaling({{0, 0, 3, 16}, {2, 2}, {0}, 1}), (PixelScaling{1.0F / 16, 0}));
  EXPECT_EQ(ChoosePixelScaling({{0, 0, 0, 0}, {2, 2}, {0}, 1}), PixelScaling{});
}

TEST(ChoosePixelScaling, CentresALightGround) {
  // Mean 200, standard deviation 50.
  EXPECT_EQ(ChoosePixelScaling({{150, 250, 250, 150}, {2, 2}, {0}, 1}), (PixelScaling{0.02F, -4}));
  EXPECT_LT(ChoosePixelScaling({{0, 0, 255, 255, 255}, {1, 5}, {0}, 1}).offset, 0);
  EXPECT_EQ(ChoosePixelScaling({{9, 9}, {1, 2}, {0}, 1}), (PixelScaling{1, -9}));
}

// Where a dot, 10 pixels right of the centre of a 41 x 61 image, lands under many draws.
struct DotRange {
  double across = 0;
  double down = 0;
};

DotRange FarthestMoveOfADot(Augmentation limits) {
  std::vector<uint8_t> pixels(41 * 61);
  pixels[20 * 61 + 40] = 255;
  const Dataset image(pixels, {41, 61}, {0}, 1);
  Augmenter augmenter(image, limits);
  Random random(1);
  DotRange farthest;
  std::vector<float> out(pixels.size());
  for (int draw = 0; draw < 60; ++draw) {
    augmenter.CopyRow(0, random, out);
    double mass = 0;
    DotRange moment;
    for (size_t i = 0; i < out.size(); ++i) {
      const size_t row = i / 61;
      mass += out[i];
      moment = {moment.across + out[i] * (i % 61 - 40.0), moment.down + out[i] * (row - 20.0)};
    }
    farthest = {std::max(farthest.across, std::abs(moment.across / mass)),
                std::max(farthest.down, std::abs(moment.down / mass))};
  }
  return farthest;
}

TEST(Augmenter, MovesADotAsFarAsEachLimitAllows) {
  const auto expect = [](Augmentation limits, DotRange expected, double tolerance) {
    const DotRange farthest = FarthestMoveOfADot(limits);
    EXPECT_NEAR(farthest.across, expected.across, tolerance);
    EXPECT_NEAR(farthest.down, expected.down, tolerance);
  };
  expect({0, 0, 0, 0}, {0, 0}, 1e-4);
  expect({0.1F, 0, 0, 0}, {6, 4}, 0.4);
  expect({0, 30, 0, 0}, {10 - 10 * std::sqrt(0.75), 5}, 0.4);
  expect({0, 0, 0.2F, 0}, {2, 0}, 0.3);
  // The dot lies between two knots, which seldom both move by their limits of 3 and 2.
  expect({0, 0, 0, 0.05F}, {2.5, 1.6}, 0.5);
}

TEST(Augmenter, RefusesTablesAndAbsurdLimits) {
  const Dataset table(Tensor({1, 4}), {0}, 1);
  const Dataset image({1, 2, 3, 4}, {2, 2}, {0}, 1);
  EXPECT_TRUE(FailsSaying("--augment", [&] { return Augmenter(table, {}); }));
  EXPECT_TRUE(FailsSaying("scale is 1", [&] { return Augmenter(image, {.scale = 1}); }));
  EXPECT_TRUE(FailsSaying("shift is nan", [&] { return Augmenter(image, {.shift = NAN}); }));
}

}  // namespace
}  // namespace neural::data
