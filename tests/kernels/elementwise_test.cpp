#include "kernels/elementwise.h"

#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <numbers>
#include <vector>

#include "kernels/flush_subnormals.h"
#include "kernels/update.h"
#include "support/every_target.h"
#include "support/random_matrix.h"

namespace neural::kernels {
namespace {

using testing::OnEveryTarget;
using testing::RandomMatrix;

void ExpectActivationLike(ActivationFunction function, double (*reference)(double)) {
  std::vector<float> points = {-1e30F, -200, -88, -20, -1e-4F, 1e-4F, 20, 88, 200, 1e30F};
  for (int i = -32; i < 32; ++i) points.push_back(i / 4.0F + 0.1F);
  Random random(1);
  RandomMatrix input(2, points.size(), random);
  RandomMatrix gradient(2, points.size(), random);
  std::ranges::copy(points, input.view().Row(1).begin());
  input(0, 0) = NAN;
  OnEveryTarget([&] {
    RandomMatrix values = input;
    RandomMatrix slopes = input;
    Activate(function, input.view(), values.view());
    ActivateBackward(function, input.view(), gradient.view(), slopes.view());
    EXPECT_TRUE(std::isnan(values(0, 0)));
    for (size_t i = 0; i < points.size(); ++i) {
      const double x = points[i];
      const double step = 1e-6 * std::abs(x);
      const double slope = (reference(x + step) - reference(x - step)) / (2 * step);
      ASSERT_NEAR(values(1, i), reference(x), 1e-6 * (1 + std::abs(reference(x)))) << x;
      ASSERT_NEAR(slopes(1, i), slope * gradient(1, i), 1e-5) << x;
    }
  });
}

TEST(Activate, MatchesEachDefinitionAndItsDerivative) {
  ExpectActivationLike({Nonlinearity::kRelu}, [](double x) { return std::max(x, 0.0); });
  ExpectActivationLike({Nonlinearity::kLeakyRelu, 0.25F},
                       [](double x) { return x > 0 ? x : x / 4; });
  ExpectActivationLike({Nonlinearity::kSigmoid}, [](double x) { return 1 / (1 + std::exp(-x)); });
  ExpectActivationLike({Nonlinearity::kTanh}, [](double x) { return std::tanh(x); });
  ExpectActivationLike({Nonlinearity::kGelu},
                       [](double x) { return x * std::erfc(-x / std::numbers::sqrt2) / 2; });
  ExpectActivationLike({Nonlinearity::kSilu}, [](double x) { return x / (1 + std::exp(-x)); });
}

TEST(Drop, ZeroesItsShareIndependentlyAndScalesTheRest) {
  constexpr size_t kColumns = 4001;
  Random random(2);
  RandomMatrix input(2, kColumns, random);
  const std::vector<uint64_t> seeds = {random.Next(), random.Next()};
  OnEveryTarget([&] {
    RandomMatrix whole = input;
    RandomMatrix tail = input;
    Drop(0.75F, seeds, 0, input.view(), whole.view());
    Drop(0.75F, seeds, 32, input.view().Columns(32, kColumns), tail.view().Columns(32, kColumns));
    double kept = 0;
    double with_next_row = 0;
    double with_next_column = 0;
    for (size_t i = 1; i < kColumns; ++i) {
      ASSERT_TRUE(i < 32 || tail(1, i) == whole(1, i));
      if (whole(0, i) == 0) continue;
      ASSERT_EQ(whole(0, i), 4 * input(0, i));
      kept += 1;
      with_next_row += whole(1, i) != 0 ? 1 : 0;
      with_next_column += whole(0, i - 1) != 0 ? 1 : 0;
    }
    // Within four standard deviations.
    EXPECT_NEAR(kept, 1000, 110);
    EXPECT_NEAR(with_next_row, 250, 70);
    EXPECT_NEAR(with_next_column, 250, 70);
  });
}

TEST(SumRows, AddsEachColumn) {
  Random random(3);
  RandomMatrix values(3, 37, random);
  OnEveryTarget([&] {
    RandomMatrix sums(1, 37, random);
    SumRows(values.view(), sums.view());
    for (size_t i = 0; i < 37; ++i)
      EXPECT_EQ(sums(0, i), values(0, i) + values(1, i) + values(2, i));
  });
}

TEST(Update, FollowsEachOptimizersEquations) {
  OnEveryTarget([] {
    Random random(4);
    RandomMatrix gradient(3, 21, random);
    RandomMatrix weights(3, 21, random);
    RandomMatrix past(3, 21, random);
    std::vector<RandomMatrix> updated(3, weights);
    RandomMatrix velocity = past;
    RandomMatrix mean = past;
    RandomMatrix square(3, 21, random, 0);
    const Descent descent = {0.5F, 0.75F};
    UpdateSgd(descent, gradient.view(), updated[0].view());
    UpdateMomentum(descent, 0.25F, gradient.view(), velocity.view(), updated[1].view());
    UpdateAdam(descent, {0.5F, 0.25F, 1}, gradient.view(), mean.view(), square.view(),
               updated[2].view());
    for (size_t i = 0; i < 63; ++i) {
      const auto at = [i](RandomMatrix& matrix) -> double { return matrix(i / 21, i % 21); };
      const double g = at(gradient);
      const double kept = 0.75 * at(weights);
      EXPECT_NEAR(at(updated[0]), kept - g / 2, 1e-6);
      EXPECT_NEAR(at(velocity), at(past) / 4 + g, 1e-6);
      EXPECT_NEAR(at(updated[1]), kept - at(velocity) / 2, 1e-6);
      EXPECT_NEAR(at(mean), (at(past) + g) / 2, 1e-6);
      EXPECT_NEAR(at(square), g * g / 4, 1e-6);
      EXPECT_NEAR(at(updated[2]), kept - at(mean) / (std::abs(g) / 2 + 1) / 2, 1e-6);
    }
  });
}

TEST(FlushSubnormals, LastsOnlyForItsScope) {
  const volatile float smallest_normal = FLT_MIN;
  volatile float half = 1;
  {
    const FlushSubnormals flush;
    half = smallest_normal / 2;
  }
  EXPECT_EQ(half, 0);
  EXPECT_GT(smallest_normal / 2, 0);
}

}  // namespace
}  // namespace neural::kernels
