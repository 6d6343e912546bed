#include "kernels/sparse_descent.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "kernels/multiply.h"
#include "neural/nn/panel_matrix.h"
#include "support/every_target.h"
#include "support/random_matrix.h"

namespace neural::kernels {
namespace {

void ExpectDescentLikeTwoSteps(size_t rows, size_t inputs, size_t outputs, Descent descent) {
  SCOPED_TRACE(fmt::format("{} x {} x {}, keeping {}", rows, inputs, outputs, descent.keep));
  Random random(rows, inputs);
  testing::RandomMatrix values(rows, inputs, random, 0.2);
  for (size_t row = 0; row < rows; ++row) values(row, 1) = 0;
  testing::RandomMatrix slopes(rows, outputs, random);
  testing::OnEveryTarget([&] {
    testing::RandomMatrix expected(inputs, outputs, random);
    testing::RandomMatrix gradient(inputs, outputs, random);
    nn::PanelMatrix weights(inputs, outputs);
    weights.view().Assign(expected.view());

    const bool done = TrySparseDescent(descent, values.view(), slopes.view(), weights.view());
    ASSERT_EQ(done, TargetName() != "AVX3");
    if (done) {
      Multiply({values.view(), true}, {PanelView(slopes.view())}, nullptr, gradient.view());
      UpdateSgd(descent, gradient.view(), expected.view());
    }
    const Tensor result = weights.view().ToTensor();
    for (size_t input = 0; input < inputs; ++input) {
      ASSERT_TRUE(std::ranges::equal(result.view().Row(input), expected.view().Row(input)));
    }
  });
}

TEST(SparseDescent, GivesTheBitsOfAProductAndAnUpdate) {
  for (const Descent descent : {Descent{0.1F, 1}, Descent{0.1F, 0.99F}}) {
    ExpectDescentLikeTwoSteps(1, 17, 64, descent);
    ExpectDescentLikeTwoSteps(33, 1024, 65, descent);
    ExpectDescentLikeTwoSteps(65, 70, 300, descent);
    ExpectDescentLikeTwoSteps(128, 33, 90, descent);
  }
}

TEST(SparseDescent, DeclinesDenseInputsAndWhatItHasNoRoomFor) {
  const auto takes = [](size_t rows, size_t inputs, double density) {
    Random random(1);
    testing::RandomMatrix values(rows, inputs, random, density);
    testing::RandomMatrix slopes(rows, 64, random);
    nn::PanelMatrix weights(inputs, 64);
    return TrySparseDescent({0.1F, 1}, values.view(), slopes.view(), weights.view());
  };
  EXPECT_FALSE(takes(10, 50, 1));
  EXPECT_FALSE(takes(129, 50, 0.2));
  EXPECT_FALSE(takes(10, kMostSparseDescentRows + 1, 0.2));
}

}  // namespace
}  // namespace neural::kernels
