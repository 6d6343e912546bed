#include "kernels/transformer/transformer.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "support/every_target.h"
#include "support/random_matrix.h"

namespace neural::kernels {
namespace {

double PlainGelu(double x) { return x * std::erfc(-x / std::numbers::sqrt2) / 2; }

void ExpectProjectionLikeAPlainLoop(size_t rows, size_t terms, size_t columns, Ending ending) {
  SCOPED_TRACE(
      fmt::format("{} x {} x {}, ending {}", rows, terms, columns, static_cast<int>(ending)));
  Random random(rows, columns);
  testing::RandomMatrix left(rows, terms, random);
  testing::RandomMatrix right(terms, columns, random);
  testing::RandomMatrix bias(1, columns, random);
  testing::RandomMatrix before(rows, columns, random);
  std::vector<double> expected;
  for (size_t i = 0; i < rows * columns; ++i) {
    double sum = bias(0, i % columns);
    for (size_t k = 0; k < terms; ++k) sum += double{left(i / columns, k)} * right(k, i % columns);
    if (ending == Ending::kAdd) sum += before(i / columns, i % columns);
    expected.push_back(ending == Ending::kGelu ? PlainGelu(sum) : sum);
  }
  const Panels panels = {&right(0, 0), columns, kPanelColumns};
  testing::OnEveryTarget([&] {
    testing::RandomMatrix out = before;
    testing::RandomMatrix alone = before;
    Project(left.view(), panels, &bias(0, 0), ending, out.view());
    for (size_t row = 0; row < rows; ++row) {
      Project(left.view().Rows(row, row + 1), panels, &bias(0, 0), ending,
              alone.view().Rows(row, row + 1));
      for (size_t i = 0; i < columns; ++i) {
        ASSERT_NEAR(out(row, i), expected[row * columns + i], 1e-6 * static_cast<double>(terms));
        ASSERT_EQ(out(row, i), alone(row, i));
      }
    }
  });
}

TEST(Project, IsLikeAPlainLoopAndGivesARowTheSameBitsAlone) {
  for (const Ending ending : {Ending::kStore, Ending::kAdd, Ending::kGelu}) {
    for (size_t rows = 1; rows <= 17; ++rows) {
      ExpectProjectionLikeAPlainLoop(rows, rows + 2, kPanelColumns * (1 + rows % 5), ending);
    }
    ExpectProjectionLikeAPlainLoop(70, 1536, 32, ending);  // More than one block.
  }
}

TEST(Project, EndsInTheExactGelu) {
  Tensor inputs({1, 4096});
  for (size_t i = 0; i < inputs.size(); ++i) inputs(0, i) = static_cast<float>(i) / 200 - 10;
  inputs(0, 0) = -1e30F;
  inputs(0, 1) = 1e30F;
  testing::OnEveryTarget([&] {
    Tensor out(inputs.shape());
    Project(Tensor({1, 1}, {1}), {&inputs(0, 0), 0, kPanelColumns}, nullptr, Ending::kGelu,
            out.view());
    for (size_t i = 0; i < out.size(); ++i) {
      const double exact = PlainGelu(inputs(0, i));
      ASSERT_NEAR(out(0, i), exact, 2e-7 + 1e-7 * std::abs(exact)) << inputs(0, i);
    }
  });
}

TEST(NormalizeRows, IsLikeAPlainLoopFarFromZero) {
  Random random(1, 2);
  testing::RandomMatrix values(3, 48, random);
  testing::RandomMatrix terms(2, 48, random);
  for (float& value : values.view().Row(1)) value += 100;
  std::ranges::fill(values.view().Row(2), 3.0F);
  testing::OnEveryTarget([&] {
    testing::RandomMatrix out = values;
    NormalizeRows(out.view(), &terms(0, 0), &terms(1, 0), 1e-6F, out.view());
    for (size_t row = 0; row < 3; ++row) {
      double mean = 0;
      double variance = 1e-6;
      for (const double value : values.view().Row(row)) mean += value / 48;
      for (const double value : values.view().Row(row)) variance += std::pow(value - mean, 2) / 48;
      for (size_t i = 0; i < 48; ++i) {
        const double standard = (values(row, i) - mean) / std::sqrt(variance);
        ASSERT_NEAR(out(row, i), standard * terms(0, i) + terms(1, i), 1e-4);
      }
    }
  });
}

TEST(SoftmaxRowsBase2, IsLikeAPlainLoopAtAnySize) {
  for (size_t columns = 16; columns <= 80; columns += 16) {
    Random random(3, columns);
    testing::RandomMatrix values(2, columns, random);
    for (float& value : values.view().Row(1)) value = 500 + 20 * value;
    values(0, 5) = -1e30F;
    testing::OnEveryTarget([&] {
      testing::RandomMatrix out = values;
      SoftmaxRowsBase2(out.view());
      for (size_t row = 0; row < 2; ++row) {
        double sum = 0;
        for (const double value : values.view().Row(row)) sum += std::exp2(value);
        for (size_t i = 0; i < columns; ++i) {
          ASSERT_NEAR(out(row, i), std::exp2(double{values(row, i)}) / sum, 3e-7);
        }
      }
    });
  }
}

TEST(PackPanels, MakesRowsColumnsAndFillsUpWithTheLast) {
  Random random(4, 5);
  testing::RandomMatrix rows(37, 20, random);
  testing::OnEveryTarget([&] {
    Tensor panels({3, 20, kPanelColumns});
    PackPanels(rows.view(), &panels(0, 0));
    for (size_t row = 0; row < 48; ++row) {
      for (size_t term = 0; term < 20; ++term) {
        ASSERT_EQ(panels(row / 16, term * 16 + row % 16), rows(std::min<size_t>(row, 36), term));
      }
    }
  });
}

}  // namespace
}  // namespace neural::kernels
