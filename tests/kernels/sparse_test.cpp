#include "kernels/sparse.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "support/every_target.h"
#include "support/random_matrix.h"

namespace neural::kernels {
namespace {

using testing::OnEveryTarget;
using testing::RandomMatrix;

constexpr size_t kTableRows = 40;

// With repeats, once there are many.
std::vector<Term> RandomTerms(size_t count, Random& random) {
  std::vector<Term> terms(count);
  for (Term& term : terms) {
    term = {static_cast<uint32_t>(random.Below(kTableRows)), static_cast<float>(random.Uniform())};
  }
  return terms;
}

void CheckSparseProducts(size_t count, size_t columns) {
  Random random(count, columns);
  const std::vector<Term> terms = RandomTerms(count, random);
  RandomMatrix table(kTableRows, columns, random);
  RandomMatrix row(1, columns, random);
  RandomMatrix gathered(1, columns, random);
  RandomMatrix scattered = table;
  GatherRows(terms, table.view(), &row(0, 0), &gathered(0, 0));
  ScatterRow(terms, &row(0, 0), scattered.view());
  for (size_t column = 0; column < columns; ++column) {
    double sum = row(0, column);
    std::vector<double> added(kTableRows);
    for (const auto [index, value] : terms) {
      sum += value * table(index, column);
      added[index] += value * row(0, column);
    }
    ASSERT_NEAR(gathered(0, column), sum, 1e-4);
    for (size_t i = 0; i < kTableRows; ++i) {
      ASSERT_NEAR(scattered(i, column), table(i, column) + added[i], 1e-4);
    }
  }
}

TEST(Sparse, ProductsMatchAPlainLoop) {
  OnEveryTarget([] {
    for (const size_t count : {0, 1, 7, 100}) {
      for (const size_t columns : {1, 16, 17, 40, 64, 77, 81, 170}) {
        CheckSparseProducts(count, columns);
      }
    }
  });
}

TEST(Sparse, AdagradMatchesAPlainLoop) {
  OnEveryTarget([] {
    Random random(3);
    RandomMatrix gradient(3, 21, random);
    RandomMatrix before(3, 21, random);
    RandomMatrix values = before;
    RandomMatrix squares(3, 21, random, 0);
    AdagradStep(0.5F, 0.01F, gradient.view(), squares.view(), values.view());
    AdagradStep(0.25F, 0.01F, gradient.view(), squares.view(), values.view());
    for (size_t row = 0; row < 3; ++row) {
      for (size_t i = 0; i < 21; ++i) {
        const double g = gradient(row, i);
        const double moved =
            0.5 * g / std::sqrt(g * g + 0.01) + 0.25 * g / std::sqrt(2 * g * g + 0.01);
        ASSERT_NEAR(squares(row, i), 2 * g * g, 1e-5);
        ASSERT_NEAR(values(row, i), before(row, i) - moved, 1e-5);
      }
    }
  });
}

TEST(Sparse, SoftmaxMatchesAPlainLoop) {
  OnEveryTarget([] {
    for (const size_t classes : {1, 2, 16, 77}) {
      for (const float scale : {1.0F, 100.0F}) {
        Random random(classes);
        RandomMatrix logits(1, classes, random);
        for (float& logit : logits.view().Row(0)) logit = scale * (logit - 2);
        RandomMatrix shares = logits;
        const float log_sum = SoftmaxInPlace(shares.view().Row(0));
        double sum = 0;
        for (const double logit : logits.view().Row(0)) sum += std::exp(logit);
        ASSERT_NEAR(log_sum, std::log(sum), 1e-4);
        for (size_t i = 0; i < classes; ++i) {
          ASSERT_NEAR(shares(0, i), std::exp(double{logits(0, i)}) / sum, 1e-5);
        }
      }
    }
  });
}

}  // namespace
}  // namespace neural::kernels
