#include "kernels/scan_cells.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/scan_cells.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Bytes that may be read on either side of the text.
constexpr size_t kMargin = 64;

// Returns how many it found.
size_t FindCellEnds(const uint8_t* text, size_t bytes, uint8_t separator, uint16_t* ends) {
  const hn::CappedTag<uint8_t, 64> tag;
  uint16_t* next = ends;
  for (size_t start = 0; start < bytes; start += 64) {
    uint64_t found = 0;
    for (size_t i = 0; i < 64; i += hn::Lanes(tag)) {
      const auto letters = hn::LoadU(tag, text + start + i);
      const auto is = [&](uint8_t letter) HWY_ATTR { return letters == hn::Set(tag, letter); };
      uint64_t bits = 0;
      hn::StoreMaskBits(tag, hn::Or(is(separator), hn::Or(is('\n'), is('\r'))),
                        reinterpret_cast<uint8_t*>(&bits));
      found |= bits << i;
    }
    // Eight at a time, needed or not, so that the loop's length is nearly always the same.
    uint16_t* const end = next + hwy::PopCount(found);
    do {
      for (int i = 0; i < 8; ++i, found &= found - 1) {
        *next++ = static_cast<uint16_t>(start + std::countr_zero(found | uint64_t{1} << 63U));
      }
    } while (next < end);
    next = end;
  }
  return next - ends;
}

#if HWY_TARGET == HWY_SCALAR
// Without vectors the caller's general parser is as fast.
void ParseCells(const uint8_t* /*text*/, uint8_t /*decimal_mark*/, ScannedCells& out) {
  std::fill_n(out.numbers.begin(), out.count, NAN);
}
#else
// Each lane holds eight letters of one cell, the first in its lowest byte.
constexpr hn::ScalableTag<uint64_t> kWords;
constexpr hn::ScalableTag<int64_t> kSigned;
constexpr hn::ScalableTag<uint8_t> kLetters;
constexpr hn::ScalableTag<double> kNumbers;
using Words = hn::Vec<hn::ScalableTag<uint64_t> >;
using Flags = hn::Mask<hn::ScalableTag<uint64_t> >;

// All that a double holds exactly.
constexpr std::array<double, 23> kPowersOfTen = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                 1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

constexpr size_t kCellsAtOnce = 64;
struct LoadedCells {
  std::array<uint64_t, kCellsAtOnce> length;
  std::array<uint64_t, kCellsAtOnce> head;                 // The first 8 letters.
  std::array<std::array<uint64_t, kCellsAtOnce>, 3> tail;  // The last 24, or what stands there.
};

HWY_INLINE Words All(uint64_t value) { return hn::Set(kWords, value); }
HWY_INLINE Words EachByte(uint64_t value) { return All(value * 0x0101010101010101); }
HWY_INLINE Flags IsBelow(Words left, Words right) {
  return hn::RebindMask(kWords, hn::BitCast(kSigned, left) < hn::BitCast(kSigned, right));
}
HWY_INLINE Flags AreDigits(Words values) {
  return hn::BitCast(kWords, hn::SaturatedSub(hn::BitCast(kLetters, values),
                                              hn::Set(kLetters, 9))) == All(0);
}

// Zeroes all but the last `count` bytes. A count beyond 0..8 means none, or all.
HWY_INLINE Words KeepLast(Words values, Words count) {
  const Words dropped = hn::IfThenZeroElse(IsBelow(All(8), count), All(8) - count);
  const Words kept = All(~uint64_t{0}) << (hn::ShiftLeft<3>(dropped) & All(63));
  return hn::IfThenElseZero(IsBelow(All(0), count), values & kept);
}

// Ones in the bytes up to the first that holds `letter`, with that one; or 0 if none does.
HWY_INLINE Words BytesUpTo(Words values, uint8_t letter) {
  const auto matches = hn::BitCast(kLetters, values) == hn::Set(kLetters, letter);
  const Words found = hn::BitCast(kWords, hn::VecFromMask(kLetters, matches));
  return hn::IfThenZeroElse(found == All(0), hn::ShiftLeft<8>(found & (All(0) - found)) - All(1));
}

// Joins neighbouring digits: pairs, fours, and all eight.
HWY_INLINE hn::Vec<hn::ScalableTag<double> > ValueOfDigits(Words digits) {
  const hn::ScalableTag<uint16_t> halves;
  const hn::ScalableTag<uint32_t> wholes;
  const auto pairs = hn::ShiftRight<8>(hn::BitCast(halves, digits) * hn::Set(halves, 10 << 8 | 1));
  const auto fours =
      hn::ShiftRight<16>(hn::BitCast(wholes, pairs) * hn::Set(wholes, 100 << 16 | 1));
  const Words all =
      hn::MulEven(fours, hn::Set(wholes, 10'000)) + hn::ShiftRight<32>(hn::BitCast(kWords, fours));
  // As the low bits of 2^52, since AVX2 has no such conversion.
  return hn::BitCast(kNumbers, all | All(0x4330000000000000)) - hn::Set(kNumbers, 0x1p52);
}

// The digits and the power of ten are both exact doubles, so one division rounds correctly (Clinger
// 1990).
HWY_INLINE void ParseVector(const LoadedCells& cells, size_t first, uint8_t decimal_mark,
                            double* numbers, uint64_t* decimals) {
  const Words far = hn::LoadU(kWords, &cells.tail[0][first]);
  Words front = hn::LoadU(kWords, &cells.tail[1][first]);
  Words back = hn::LoadU(kWords, &cells.tail[2][first]);
  Words head = hn::LoadU(kWords, &cells.head[first]);
  Words length = hn::LoadU(kWords, &cells.length[first]);

  // Take off an ending such as e-05, and a minus.
  const Flags has_exponent = (hn::ShiftRight<32>(back) & All(0xFFFF)) == All('-' << 8 | 'e');
  const Words exponent = hn::IfThenElseZero(has_exponent, hn::ShiftRight<48>(back) ^ All(0x3030));
  back = hn::IfThenElse(has_exponent, hn::ShiftLeft<32>(back) | hn::ShiftRight<32>(front), back);
  front = hn::IfThenElse(has_exponent, hn::ShiftLeft<32>(front) | hn::ShiftRight<32>(far), front);
  const Flags is_negative = (head & All(0xFF)) == All('-');
  head = hn::IfThenElse(is_negative, hn::ShiftRight<8>(head), head) ^ EachByte('0');
  length =
      length - hn::IfThenElseZero(has_exponent, All(4)) - hn::IfThenElseZero(is_negative, All(1));
  front = KeepLast(front ^ EachByte('0'), length - All(8));
  back = KeepLast(back ^ EachByte('0'), length);

  // Close the gap of the mark, by moving what stands before it one place on.
  const Words moved_back = BytesUpTo(back, decimal_mark ^ '0');
  const Words moved_front =
      hn::IfThenElse(moved_back == All(0), BytesUpTo(front, decimal_mark ^ '0'), All(~uint64_t{0}));
  const Flags has_mark = hn::Not(moved_front == All(0));
  back = hn::AndNot(moved_back, back) |
         (moved_back & (hn::ShiftLeft<8>(back) | hn::ShiftRight<56>(front)));
  front = hn::AndNot(moved_front, front) | (moved_front & hn::ShiftLeft<8>(front));
  const Words moved = (moved_front & EachByte(1)) + (moved_back & EachByte(1));
  const Words places =
      hn::IfThenElseZero(has_mark, All(16) - hn::SumsOf8(hn::BitCast(kLetters, moved)));
  const Words tens = exponent & All(0xFF);
  const Words power =
      places + hn::ShiftLeft<3>(tens) + hn::ShiftLeft<1>(tens) + hn::ShiftRight<8>(exponent);

  const Words most_letters = hn::IfThenElse(has_mark, All(16), All(15));
  const Words first_digit = head & All(0xFF);
  Flags is_number = hn::And(hn::And(AreDigits(front), AreDigits(back)), AreDigits(exponent));
  is_number = hn::And(is_number, hn::And(IsBelow(All(0), length), IsBelow(first_digit, All(10))));
  is_number = hn::And(is_number, IsBelow(power, All(kPowersOfTen.size())));
  is_number = hn::AndNot(IsBelow(most_letters, length), is_number);
  // Not 007, which is a code, nor 5. or 1e-05.
  const Flags second_is_digit = IsBelow(hn::ShiftRight<8>(head) & All(0xFF), All(10));
  is_number = hn::AndNot(hn::And(first_digit == All(0), second_is_digit), is_number);
  is_number = hn::AndNot(hn::And(hn::Or(has_mark, has_exponent), places == All(0)), is_number);

  const auto divisor = hn::GatherIndex(kNumbers, kPowersOfTen.data(),
                                       hn::BitCast(kSigned, hn::IfThenElseZero(is_number, power)));
  const auto size = (ValueOfDigits(front) * hn::Set(kNumbers, 1e8) + ValueOfDigits(back)) / divisor;
  const Words sign = hn::IfThenElseZero(is_negative, All(uint64_t{1} << 63U));
  // All ones are a NaN.
  const Words bits = hn::IfThenElse(is_number, hn::BitCast(kWords, size) | sign, All(~uint64_t{0}));
  hn::StoreU(hn::BitCast(kNumbers, bits), kNumbers, numbers);
  hn::StoreU(hn::IfThenElse(has_exponent, All(ScannedCells::kHasExponent), places), kWords,
             decimals);
}

void ParseCells(const uint8_t* text, uint8_t decimal_mark, ScannedCells& out) {
  LoadedCells cells{};
  std::array<uint64_t, kCellsAtOnce> decimals{};
  const uint8_t* begin = text;
  for (size_t first = 0; first < out.count; first += kCellsAtOnce) {
    const size_t count = std::min(kCellsAtOnce, out.count - first);
    for (size_t i = 0; i < count; ++i) {
      const uint8_t* const end = text + out.ends[first + i];
      cells.length[i] = end - begin;
      std::memcpy(&cells.head[i], begin, 8);
      for (size_t word = 0; word < 3; ++word) {
        std::memcpy(&cells.tail[word][i], end - 24 + 8 * word, 8);
      }
      begin = end + 1;
    }
    for (size_t i = 0; i < count; i += hn::Lanes(kWords)) {
      ParseVector(cells, i, decimal_mark, &out.numbers[first + i], &decimals[i]);
    }
    std::ranges::copy(decimals, &out.decimals[first]);
  }
}
#endif

}  // namespace

void ScanCells(std::string_view text, char separator, char decimal_mark, ScannedCells& out) {
  text = text.substr(0, ScannedCells::kMostBytes);
  std::array<uint8_t, kMargin + ScannedCells::kMostBytes + kMargin> padded;
  uint8_t* const copy = &padded[kMargin];
  std::memset(padded.data(), '0', kMargin);
  std::memcpy(copy, text.data(), text.size());
  std::memset(copy + text.size(), '0', kMargin);
  out.count = FindCellEnds(copy, text.size(), separator, out.ends.data());
  ParseCells(copy, decimal_mark, out);
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural::kernels {

HWY_EXPORT(ScanCells);

void ScanCells(std::string_view text, char separator, char decimal_mark, ScannedCells& out) {
  HWY_DYNAMIC_DISPATCH(ScanCells)(text, separator, decimal_mark, out);
}

}  // namespace neural::kernels
#endif
