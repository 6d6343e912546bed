#include "neural/metrics/precision.h"

#include <gtest/gtest.h>

#include <cmath>

#include "support/worked_example.h"

namespace neural::metrics {
namespace {

using testing::OnWorkedExample;

TEST(Precision, HasItsName) { EXPECT_EQ(Precision().GetName(), "precision"); }

TEST(Precision, IsTheShareOfConfidentAnswersThatIsRight) {
  const auto precision = OnWorkedExample<Precision>();
  EXPECT_EQ(precision.Calculate(0.7), 1.0);
  EXPECT_EQ(precision.Calculate(0.4), 2.0 / 3);
  EXPECT_EQ(precision.Calculate(0.0), 0.5);
}

TEST(Precision, DefaultsToAThresholdOfOneHalf) {
  Precision precision;
  precision.AddResults(Tensor({3, 3}, {0.5F, 0.3F, 0.2F, 0.49F, 0.3F, 0.21F, 0.1F, 0.9F, 0}),
                       Tensor({3}, {0, 0, 0}));
  EXPECT_EQ(precision.Calculate(), 0.5);
}

TEST(Precision, AcceptsAFloatScoreAtTheThresholdItPrintsAs) {
  // 0.45F is below the double 0.45.
  EXPECT_EQ(OnWorkedExample<Precision>().Calculate(0.45), 2.0 / 3);
}

TEST(Precision, IsUndefinedWhenNothingIsAccepted) {
  EXPECT_TRUE(std::isnan(Precision().Calculate()));
  EXPECT_TRUE(std::isnan(OnWorkedExample<Precision>().Calculate(0.9)));
}

}  // namespace
}  // namespace neural::metrics
