#include "kernels/ramps.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/weight_rows.h"
#include "support/every_target.h"
#include "support/random_matrix.h"

namespace neural::kernels {
namespace {

using testing::OnEveryTarget;
using testing::RandomMatrix;

constexpr size_t kPlacedRows = 150;
constexpr size_t kAllFeatures = 90;

struct RunShape {
  size_t first;
  size_t count;
  size_t zero_knot;
  size_t columns;
};

// Checks both products against those with the features written out.
void CheckRun(RunShape shape, bool ramps) {
  Random random(shape.first + shape.count);
  Tensor places({kPlacedRows, 1});
  for (size_t row = 0; row < kPlacedRows; ++row) {
    const double whole = static_cast<double>(random.Below(kAllFeatures + 1)) - (ramps ? 0 : 1);
    places(row, 0) =
        static_cast<float>(ramps && row % 3 > 0 ? kAllFeatures * random.Uniform() : whole);
  }
  const auto feature = [&](size_t row, size_t i) -> double {
    const size_t j = shape.first + i;
    if (!ramps) return places(row, 0) == static_cast<float>(j) ? 1 : 0;
    return 0.5 * (std::clamp(places(row, 0) - static_cast<double>(j), 0.0, 1.0) -
                  (j < shape.zero_knot ? 1 : 0));
  };
  RandomMatrix weights(shape.count, shape.columns, random);
  RandomMatrix before(kPlacedRows, shape.columns, random);
  RandomMatrix gradient(shape.count, shape.columns, random);
  RandomMatrix out = before;
  const FeatureRun run{places, shape.first, shape.zero_knot};
  (ramps ? AddRamps : AddOneHot)(run, weights.view(), out.view());
  (ramps ? RampGradient : OneHotGradient)(run, before.view(), gradient.view());
  for (size_t column = 0; column < shape.columns; ++column) {
    std::vector<double> sums(shape.count);
    for (size_t row = 0; row < kPlacedRows; ++row) {
      double sum = before(row, column);
      for (size_t i = 0; i < shape.count; ++i) {
        sum += feature(row, i) * weights(i, column);
        sums[i] += feature(row, i) * before(row, column);
      }
      ASSERT_NEAR(out(row, column), sum, 1e-4);
    }
    for (size_t i = 0; i < shape.count; ++i) ASSERT_NEAR(gradient(i, column), sums[i], 1e-4);
  }
}

TEST(Ramps, GiveTheProductsOfTheFeaturesWrittenOut) {
  OnEveryTarget([] {
    for (const RunShape shape : {RunShape{0, 90, 40, 64},
                                 {0, 90, 0, 5},
                                 {0, 90, 90, 17},
                                 {30, 20, 10, 160},
                                 {30, 20, 70, 80},
                                 {89, 1, 89, 64}}) {
      CheckRun(shape, /*ramps=*/true);
      CheckRun(shape, /*ramps=*/false);
    }
  });
}

TEST(WeightRows, PassOverThePadding) {
  OnEveryTarget([] {
    Random random(1);
    RandomMatrix values(2, 21, random);
    RandomMatrix average(2, 21, random);
    RandomMatrix old_values = values;
    RandomMatrix old_average = average;
    std::vector<float> sums = {1, 0};
    AddRowSquares(values.view(), sums);
    MoveAverage(0.25F, values.view(), average.view());
    ScaleRows(std::vector<float>{0, 3}, values.view());
    double first_row = 1;
    for (size_t i = 0; i < 21; ++i) {
      first_row += std::pow(old_values(0, i), 2);
      EXPECT_NEAR(average(1, i), 0.75 * old_average(1, i) + 0.25 * old_values(1, i), 1e-6);
      EXPECT_EQ(values(0, i), 0);
      EXPECT_EQ(values(1, i), 3 * old_values(1, i));
    }
    EXPECT_NEAR(sums[0], first_row, 1e-4);
  });
}

}  // namespace
}  // namespace neural::kernels
