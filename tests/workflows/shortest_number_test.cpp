#include "workflows/deciding/shortest_number.h"

#include <gtest/gtest.h>

#include <array>
#include <charconv>
#include <cmath>
#include <random>
#include <string>
#include <vector>

namespace neural::workflows {
namespace {

TEST(WriteShortestNumber, WritesWhatToCharsDoes) {
  std::vector<double> numbers = {0, -0.0, 1, 0.001, 0.0001, 0.5, -0.5, 1e300, HUGE_VAL, 1 - 1e-15};
  std::mt19937_64 random(1);
  for (uint64_t scale = 10; scale <= 1'000'000'000'000'000'000; scale *= 10) {
    for (int i = 0; i < 2000; ++i) {
      const uint64_t digits = random() % scale >> random() % 12;
      numbers.push_back(static_cast<double>(digits) / static_cast<double>(scale));
    }
  }
  std::array<char, kMostNumberBytes> text{};
  for (const double middle : numbers) {
    for (const double number : {std::nextafter(middle, -1), middle, std::nextafter(middle, 2)}) {
      const std::string found(text.data(), WriteShortestNumber(number, text.data()));
      char* const end = std::to_chars(text.data(), text.data() + text.size(), number).ptr;
      ASSERT_EQ(found, std::string(text.data(), end));
    }
  }
}

}  // namespace
}  // namespace neural::workflows
