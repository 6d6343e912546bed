#include "kernels/multiply.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <set>
#include <vector>

#include "support/every_target.h"
#include "support/random_matrix.h"

namespace neural::kernels {
namespace {

using testing::OnEveryTarget;
using testing::RandomMatrix;

struct ProductShape {
  size_t rows;
  size_t terms;
  size_t columns;
};

// Stores `plain` in `storage` as panels of 48 columns.
PanelView<float> AsPanels(MatrixView<const float> plain, Tensor& storage) {
  storage = Tensor({plain.columns() / 48 + 1, plain.rows(), 48});
  const PanelView<float> panels({storage.values().data(), plain.rows(), 48}, storage.columns(),
                                plain.columns());
  panels.Assign(plain);
  return panels;
}

void ExpectProductLikeAPlainLoop(ProductShape shape, double density, bool flip_left,
                                 bool flip_right, bool in_panels) {
  const size_t rows = shape.rows;
  const size_t terms = shape.terms;
  const size_t columns = shape.columns;
  SCOPED_TRACE(fmt::format("{} x {} x {}, density {}, flipped {} {}, in panels {}", rows, terms,
                           columns, density, flip_left, flip_right, in_panels));
  Random random(rows, columns);
  RandomMatrix left(flip_left ? terms : rows, flip_left ? rows : terms, random, density);
  RandomMatrix right(flip_right ? columns : terms, flip_right ? terms : columns, random);
  RandomMatrix bias(1, columns, random);
  const bool biased = !flip_left && !flip_right;

  std::vector<double> sums;
  std::vector<double> magnitudes;
  for (size_t i = 0; i < rows * columns; ++i) {
    const size_t row = i / columns;
    const size_t column = i % columns;
    double sum = biased ? bias(0, column) : 0;
    double magnitude = std::abs(sum);
    for (size_t k = 0; k < terms; ++k) {
      const double term = double{flip_left ? left(k, row) : left(row, k)} *
                          (flip_right ? right(column, k) : right(k, column));
      sum += term;
      magnitude += std::abs(term);
    }
    sums.push_back(sum);
    magnitudes.push_back(magnitude);
  }

  Tensor storage;
  const PanelView<float> factor = in_panels ? AsPanels(right.view(), storage) : right.view();
  OnEveryTarget([&] {
    RandomMatrix out(rows, columns, random, 0.1);
    Multiply({left.view(), flip_left}, {factor, flip_right}, biased ? &bias(0, 0) : nullptr,
             out.view());
    for (size_t i = 0; i < sums.size(); ++i) {
      // Each term rounds at most twice.
      ASSERT_NEAR(out(i / columns, i % columns), sums[i], magnitudes[i] * (terms + 1) * 0x1p-23);
    }
  });
}

TEST(Multiply, MatchesAPlainLoopOnEveryTarget) {
  // Around the edges of vectors, register blocks, strips and cache blocks.
  const std::vector<ProductShape> shapes = {{1, 1, 1},    {1, 130, 170}, {2, 7, 33},  {5, 64, 10},
                                            {11, 65, 81}, {7, 33, 130},  {259, 3, 17}};
  for (const ProductShape shape : shapes) {
    for (const double density : {0.2, 1.0}) {
      ExpectProductLikeAPlainLoop(shape, density, false, false, true);
      ExpectProductLikeAPlainLoop(shape, density, true, false, false);
      ExpectProductLikeAPlainLoop(shape, density, false, true, true);
    }
  }
  ExpectProductLikeAPlainLoop({9, 70, 70}, 0, false, false, false);
  ExpectProductLikeAPlainLoop({9, 70, 70}, 0.5, true, true, false);
}

TEST(Multiply, GivesARowTheSameBitsAmongDenseRowsAsAlone) {
  Random random(1);
  RandomMatrix left(13, 150, random);
  RandomMatrix right(150, 100, random);
  for (size_t k = 0; k < 150; ++k) left(4, k) *= k % 3 == 0 ? 1 : 0;
  OnEveryTarget([&] {
    RandomMatrix together(13, 100, random);
    RandomMatrix alone(1, 100, random);
    Multiply({left.view()}, {PanelView(right.view())}, nullptr, together.view());
    Multiply({left.view().Rows(4, 5)}, {PanelView(right.view())}, nullptr, alone.view());
    EXPECT_TRUE(std::ranges::equal(alone.view().Row(0), together.view().Row(4)));
  });
}

TEST(Multiply, DoesNotTakeNanForZero) {
  Random random(2);
  RandomMatrix left(8, 8, random, 0);
  RandomMatrix right(8, 100, random);
  left(3, 3) = NAN;
  OnEveryTarget([&] {
    for (const bool flipped : {false, true}) {
      RandomMatrix out(8, 100, random);
      Multiply({left.view(), flipped}, {PanelView(right.view())}, nullptr, out.view());
      EXPECT_TRUE(std::isnan(out(3, 99)));
      EXPECT_EQ(out(2, 99), 0);
    }
  });
}

TEST(Multiply, RunsOnTheTargetThatATestChooses) {
  std::set<std::string_view> names;
  OnEveryTarget([&] { names.insert(TargetName()); });
  // One for each target of the machine that the kernels are compiled for, and the fallback
  // unless every processor has one of those, as on 64-bit Arm.
  const int64_t compiled = HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | HWY_NEON;
  const size_t fallbacks = (HWY_STATIC_TARGET & compiled) == 0 ? 1 : 0;
  EXPECT_EQ(names.size(), hwy::PopCount(hwy::SupportedTargets() & compiled) + fallbacks);
}

}  // namespace
}  // namespace neural::kernels
