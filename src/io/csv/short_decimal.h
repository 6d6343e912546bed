#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "io/csv/quick_number.h"

// Reads the numbers that fill a file of float32 scores, eight digits at a time. Their length varies
// from cell to cell, so a general parser loses most of its time to mispredicted branches.
namespace neural::io::short_decimal {

// How many bytes Parse may look at.
inline constexpr ptrdiff_t kReach = 32;

// All that a double holds exactly.
inline constexpr std::array<double, 23> kPowersOfTen = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
inline constexpr std::array<uint64_t, 9> kDigitScales = {
    1, 10, 100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000};

// Eight bytes, with each digit turned into its value.
inline uint64_t LoadDigits(const char* from) {
  uint64_t word = 0;
  std::memcpy(&word, from, sizeof(word));
  return word ^ 0x3030303030303030;
}

inline unsigned CountLeadingDigits(uint64_t word) {
  // A byte over 9 gets its top bit set.
  const uint64_t others = (word | (word + 0x7676767676767676)) & 0x8080808080808080;
  return (static_cast<unsigned>(std::countr_zero(others >> 7U | uint64_t{1} << 63U)) + 1) / 8;
}

inline uint64_t ValueOfDigits(uint64_t word, unsigned count) {
  // Shifting in two halves lets all 64 bits go. Then neighbours are joined: pairs, fours, all.
  word = word << (32 - 4 * count) << (32 - 4 * count);
  word = (word * (10 << 8U | 1) >> 8U) & 0x00FF00FF00FF00FF;
  word = (word * (100 << 16U | 1) >> 16U) & 0x0000FFFF0000FFFF;
  return word * (uint64_t{10'000} << 32U | 1) >> 32U;
}

// Reads up to 15 digits with a sign, such as 7, -12.5, 0.0123 or 1.23e-05. Its digits and its power
// of ten are both exact doubles, so one division rounds correctly (Clinger 1990).
inline ParsedNumber Parse(const char* from, char decimal_mark) {
  // Without a branch, since the signs of a column of features are coin tosses.
  const uint64_t sign = *from == '-' ? 1 : 0;
  from += sign;
  const auto with_sign = [sign](double value) {
    return std::bit_cast<double>(std::bit_cast<uint64_t>(value) | sign << 63U);
  };
  if (!IsDigit(from[0])) return {};
  uint64_t whole = from[0] - '0';
  unsigned in_whole = 1;
  if (IsDigit(from[1])) {
    in_whole = CountLeadingDigits(LoadDigits(from));
    if (whole == 0 || in_whole == 8) return {};
    whole = ValueOfDigits(LoadDigits(from), in_whole);
  }
  from += in_whole;
  if (*from != decimal_mark)
    return {with_sign(static_cast<double>(static_cast<int64_t>(whole))), from};
  const uint64_t first = LoadDigits(from + 1);
  const uint64_t second = LoadDigits(from + 9);
  const unsigned in_first = CountLeadingDigits(first);
  const unsigned in_second = CountLeadingDigits(second) & (0 - in_first / 8);
  size_t power = in_first + in_second;
  if (in_whole + power > 15) return {};
  auto decimals = static_cast<uint8_t>(power);
  const char* after = from + 1 + power;
  const uint64_t digits =
      (whole * kDigitScales[in_first] + ValueOfDigits(first, in_first)) * kDigitScales[in_second] +
      ValueOfDigits(second, in_second);
  if (*after == 'e') {
    if (after[1] != '-' || !IsDigit(after[2]) || !IsDigit(after[3])) return {};
    power += (after[2] - '0') * 10 + (after[3] - '0');
    if (power >= kPowersOfTen.size()) return {};
    after += 4;
    decimals = Column::kOtherSpelling;
  }
  return {with_sign(static_cast<double>(static_cast<int64_t>(digits)) / kPowersOfTen[power]), after,
          decimals};
}

}  // namespace neural::io::short_decimal
