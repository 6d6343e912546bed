#include "core/score_checks.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

namespace neural {
namespace {

TEST(AllWithin, FindsOneValueOutsideInAnyPlace) {
  for (size_t count = 0; count < 8; ++count) {
    for (const double edge : {0.0, 1.0}) EXPECT_TRUE(AllWithin(std::vector(count, edge), 0, 1));
    for (size_t place = 0; place < count; ++place) {
      for (const double outside : {-1e-300, std::nextafter(1.0, 2), std::nan("")}) {
        std::vector<double> values(count, 0.5);
        values[place] = outside;
        EXPECT_FALSE(AllWithin(values, 0, 1)) << outside << " at " << place << " of " << count;
      }
    }
  }
}

}  // namespace
}  // namespace neural
