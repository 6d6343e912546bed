#include "workflows/deciding/shortest_number.h"

#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>

namespace neural::workflows {
namespace {

static_assert(std::endian::native == std::endian::little);

// A digit in each byte, the first in the lowest. It halves all parts at once: fours, pairs, ones.
uint64_t EightDigitsOf(uint64_t number) {
  const uint64_t fours = number / 10'000 | number % 10'000 << 32U;
  const uint64_t hundreds = (fours * 10'486 >> 20U) & 0x0000007F0000007F;
  const uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16U;
  const uint64_t tens = (pairs * 103 >> 10U) & 0x000F000F000F000F;
  return tens | (pairs - 10 * tens) << 8U;
}

}  // namespace

// Most confidences were read from a few decimals, and those are quickly found again: no two texts
// of 15 decimals read as the same double. Below 0.001 an exponent can be shorter.
char* WriteShortestNumber(double number, char* out) {
  const bool is_fraction = number >= 0.001 && number < 1;
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): the division below checks it.
  const auto decimals = static_cast<int64_t>(is_fraction ? number * 1e15 + 0.5 : 0);
  if (!is_fraction || static_cast<double>(decimals) / 1e15 != number) {
    return std::to_chars(out, out + kMostNumberBytes, number).ptr;
  }
  const uint64_t front = EightDigitsOf(decimals / 10'000'000);
  const uint64_t back = EightDigitsOf(decimals % 10'000'000 * 10);
  constexpr uint64_t kZeros = 0x3030303030303030;
  const std::array letters = {front | kZeros, back | kZeros};
  *out++ = '0';
  *out++ = '.';
  std::memcpy(out, letters.data(), sizeof letters);
  const int idle_bits = std::countl_zero(back) + (back == 0 ? std::countl_zero(front) : 0);
  return out + sizeof letters - idle_bits / 8;
}

}  // namespace neural::workflows
