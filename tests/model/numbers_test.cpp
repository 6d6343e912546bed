#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "data/leaks.h"
#include "model/columns/distribution.h"
#include "model/columns/origin.h"
#include "neural/core/random.h"
#include "support/error_message.h"
#include "support/model_columns.h"
#include "support/normal.h"

namespace neural::data {
namespace {

using Numbers = std::vector<float>;

std::vector<size_t> EveryRowOf(const Numbers& numbers) {
  std::vector<size_t> rows(numbers.size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

MatrixView<float> AsColumn(Numbers& numbers) { return {numbers.data(), numbers.size(), 1}; }

std::vector<size_t> OutliersOf(Numbers numbers) {
  const std::vector<size_t> rows = EveryRowOf(numbers);
  return FindOutliers(AsColumn(numbers), rows, Distribution(AsColumn(numbers), rows, 2000));
}

TEST(Encoder, SquashesAndGivesCyclesAndRamps) {
  NumberFeatures column{.center = 1, .scale = 2};
  column.origin = 100;
  column.squashes = true;
  column.cycles = {{.step_seconds = 10, .steps = 3, .shift = 5}};
  column.knots = {0, 1, 2, 6};
  column.zero_knot = 1;
  const Encoder encoder({testing::NumberInput("", column)});
  const auto encode = [&](float value) { return testing::DenseFeatures(encoder, Numbers{value}); };
  // z = 4 gives 8 / sqrt(1 + 16 / 9), and 108 seconds lie in step 10.
  Numbers features = encode(3);
  EXPECT_FLOAT_EQ(std::exchange(features[0], 0), 4.8F);
  EXPECT_EQ(features, (Numbers{0, 0, 1, 0, 0, 0.5, 0.125}));
  features = encode(-110);
  EXPECT_NEAR(std::exchange(features[0], 0), -6, 1e-3);
  EXPECT_EQ(features, (Numbers{0, 0, 0, 1, -0.5, 0, 0}));
  EXPECT_EQ(encode(NAN), Numbers(7));
  EXPECT_FLOAT_EQ(encode(1e38F)[0], 6);
  column.knots = {0, 1, 1};
  EXPECT_TRUE(testing::FailsSaying("knots", [&] { return NumberColumn(column); }));
}

TEST(Distribution, SpendsFewQuantilesOnACommonValue) {
  Numbers numbers(30);
  for (int i = 1; i <= 30; ++i) numbers.push_back(static_cast<float>(i));
  // Of 60 rows in 6 bins, the zeros count as 10: so there are 40 rows to share out.
  const Distribution distribution(AsColumn(numbers), EveryRowOf(numbers), 100);
  EXPECT_EQ(distribution.Quantiles(6), (Numbers{0, 4, 10, 17, 24, 30}));
}

TEST(FindOutliers, FindsSlipsAndCodesButNoTail) {
  Random random(1);
  Numbers normal(1000);
  for (float& number : normal) number = 50 + 10 * testing::Normal(random);
  EXPECT_TRUE(OutliersOf(normal).empty());
  Numbers tail;
  for (const float number : normal) tail.push_back(std::exp(number / 5));
  EXPECT_TRUE(OutliersOf(tail).empty());
  normal[7] = 9'999'999;
  normal[8] = NAN;
  EXPECT_EQ(OutliersOf(normal), std::vector<size_t>{7});
  std::fill(normal.begin(), normal.begin() + 700, -999);
  EXPECT_EQ(OutliersOf(normal).size(), 700U);
}

TEST(OriginFinder, KeepsTheDigitsThatAFloatWouldLose) {
  const auto read = [](double first, double step) {
    OriginFinder finder;
    Numbers values;
    for (int row = 0; row < 301; ++row) {
      finder.Add(first + step * row);
      values.push_back(static_cast<float>(first + step * row));
    }
    const double origin = finder.Finish(AsColumn(values));
    return std::pair(origin, values.back());
  };
  EXPECT_EQ(read(1.7e9, 0.25), std::pair(1.7e9 + 37.5, 37.5F));
  EXPECT_EQ(read(1.7e9, 1e6), std::pair(0.0, 2e9F));
  EXPECT_EQ(read(0.1, 0), std::pair(0.0, 0.1F));
}

TEST(FindGiveaways, FindsCopiesCutsAndGapsButNoGoodColumn) {
  Random random(1);
  RawTable table{.columns = {{"good"}, {"cut"}, {"gap"}, {"copy", true}, {"name", true}},
                 .classes = {"no", "yes"}};
  for (int32_t row = 0; row < 5000; ++row) {
    const int32_t label = row < 4900 ? 0 : 1;  // Rare, and sorted.
    const auto flag = static_cast<float>(label);
    const float noise = testing::Normal(random);
    table.rows.labels.push_back(label);
    table.rows.owned.insert(table.rows.owned.end(),
                            {noise + 3 * flag, noise + 20 * flag, label == 1 ? noise : NAN, flag,
                             static_cast<float>(row)});
  }
  EXPECT_EQ(FindGiveaways(table), (std::vector<size_t>{1, 2, 3}));
}

}  // namespace
}  // namespace neural::data
