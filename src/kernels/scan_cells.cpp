#include "kernels/scan_cells.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>

#include "kernels/number_shapes.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/scan_cells.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/mask_bits-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Bytes that may be read on either side of the text.
constexpr size_t kMargin = 64;

// Lists the places of the set bits, `kAtOnce` at a time whether needed or not, so that the loop's
// length is nearly always the same.
template <int kAtOnce>
HWY_INLINE uint16_t* ListPlaces(uint64_t bits, size_t start, uint16_t* next) {
  uint16_t* const end = next + hwy::PopCount(bits);
  do {
    for (int i = 0; i < kAtOnce; ++i, bits &= bits - 1) {
      asm("" : "+r"(bits));  // Or the compiler would branch once the bits run out.
      *next++ = static_cast<uint16_t>(start + std::countr_zero(bits));
    }
  } while (next < end);
  return end;
}

// It also fetches as many bytes of `following` into the cache, for the next scan.
HWY_NOINLINE void FindCellEnds(const uint8_t* text, size_t bytes, uint8_t separator,
                               const char* following, ScannedCells& out) {
  const hn::CappedTag<uint8_t, 64> tag;
  uint16_t* next_end = out.ends.data();
  uint16_t* next_break = out.breaks.data();
  for (size_t start = 0; start < bytes; start += 64) {
    __builtin_prefetch(following + start);
    uint64_t ends = 0;
    uint64_t breaks = 0;
    for (size_t i = 0; i < 64; i += hn::Lanes(tag)) {
      const auto letters = hn::LoadU(tag, text + start + i);
      const auto is = [&](uint8_t letter) HWY_ATTR { return letters == hn::Set(tag, letter); };
      const auto is_line_end = hn::Or(is('\n'), is('\r'));
      ends |= BitsOfMask(tag, hn::Or(is_line_end, is(separator))) << i;
      breaks |= BitsOfMask(tag, hn::Or(is_line_end, is('"'))) << i;
    }
    next_end = ListPlaces<8>(ends, start, next_end);
    next_break = ListPlaces<2>(breaks, start, next_break);
  }
  out.count = next_end - out.ends.data();
  out.break_count = next_break - out.breaks.data();
}

#if HWY_TARGET == HWY_SCALAR
// Without vectors the caller's general parser is as fast.
void ParseCells(const uint8_t* /*text*/, ScannedCells& out) {
  std::fill_n(out.numbers.begin(), out.count, NAN);
}
#else
constexpr hn::ScalableTag<double> kNumbers;
constexpr size_t kCellsAtOnce = 64;

// Of 16 digits a cell, the first eight and the last eight each make one lane. It joins neighbours:
// pairs, fours, and all eight.
HWY_INLINE hn::Vec<hn::ScalableTag<double> > ValuesOfDigits(const uint8_t* digits) {
  const hn::ScalableTag<uint16_t> halves;
  const hn::ScalableTag<uint32_t> wholes;
  const hn::ScalableTag<uint64_t> words;
  const auto singles = hn::BitCast(halves, hn::LoadU(hn::ScalableTag<uint8_t>(), digits));
  const auto pairs = hn::ShiftRight<8>(singles * hn::Set(halves, 10 << 8 | 1));
  const auto fours =
      hn::ShiftRight<16>(hn::BitCast(wholes, pairs) * hn::Set(wholes, 100 << 16 | 1));
  const auto all =
      hn::MulEven(fours, hn::Set(wholes, 10'000)) + hn::ShiftRight<32>(hn::BitCast(words, fours));
  // As the low bits of 2^52, since AVX2 has no such conversion.
  return hn::BitCast(kNumbers, all | hn::Set(words, 0x4330000000000000)) -
         hn::Set(kNumbers, 0x1p52);
}

HWY_INLINE const NumberShape& ShapeOf(const NumberShapes& shapes, const uint8_t* begin,
                                      const uint8_t* end) {
  const hn::Full128<uint8_t> tag;
  const hn::Full128<int8_t> signs;
  const auto values = hn::LoadU(tag, begin) - hn::Set(tag, '0');
  const auto over_nine = hn::BitCast(signs, hn::SaturatedAdd(values, hn::Set(tag, 128 - 10)));
  return shapes.Find(BitsOfMask(signs, over_nine < hn::Zero(signs)), end - begin);
}

// Stores the cell's digits, and returns the index of what they are to be divided by.
HWY_INLINE uint32_t ReadCell(const NumberShape& shape, const uint8_t* begin, const uint8_t* end,
                             uint8_t* digits) {
  const hn::Full128<uint8_t> tag;
  const auto letters = hn::LoadU(tag, begin);
  const auto values = letters - hn::Set(tag, '0');
  const auto excess = hn::SaturatedSub(letters - hn::Load(tag, shape.lowest.data()),
                                       hn::Load(tag, shape.range.data()));
  hn::StoreU(hn::TableLookupBytesOr0(values, hn::Load(tag, shape.digits.data())), tag, digits);
  const uint32_t exponent = (end[-2] * 10 + end[-1] - 11 * '0') & shape.exponent_mask;
  return hn::AllTrue(tag, excess == hn::Zero(tag)) ? shape.divisor + exponent
                                                   : NumberShapes::kNoDivisor;
}

// The digits and the power of ten are both exact doubles, so one division rounds correctly (Clinger
// 1990).
HWY_NOINLINE void ParseCells(const uint8_t* text, ScannedCells& out) {
  const NumberShapes& shapes = NumberShapes::All();
  const size_t lanes = hn::Lanes(kNumbers);
  alignas(64) std::array<uint8_t, 16 * kCellsAtOnce> digits{};
  alignas(64) std::array<double, kCellsAtOnce> divisors{};
  const uint8_t* begin = text;
  for (size_t first = 0; first < out.count; first += kCellsAtOnce) {
    const size_t count = std::min(kCellsAtOnce, out.count - first);
    for (size_t i = 0; i < count; ++i) {
      const uint8_t* const end = text + out.ends[first + i];
      const NumberShape& shape = ShapeOf(shapes, begin, end);
      divisors[i] = shapes.Divisor(ReadCell(shape, begin, end, &digits[16 * i]));
      out.decimals[first + i] = shape.decimals;
      begin = end + 1;
    }
    for (size_t i = 0; i < count; i += lanes) {
      const auto earlier = ValuesOfDigits(&digits[16 * i]);
      const auto later = ValuesOfDigits(&digits[16 * i + 8 * lanes]);
      const auto whole =
          hn::MulAdd(hn::ConcatEven(kNumbers, later, earlier), hn::Set(kNumbers, 1e8),
                     hn::ConcatOdd(kNumbers, later, earlier));
      hn::StoreU(whole / hn::LoadU(kNumbers, &divisors[i]), kNumbers, &out.numbers[first + i]);
    }
  }
}
#endif

}  // namespace

void ScanCells(std::string_view text, char separator, char decimal_mark, ScannedCells& out) {
  const bool goes_on = text.size() >= 2 * ScannedCells::kMostBytes;
  const char* const following = text.data() + (goes_on ? ScannedCells::kMostBytes : 0);
  text = text.substr(0, ScannedCells::kMostBytes);
  std::array<uint8_t, kMargin + ScannedCells::kMostBytes + kMargin> padded;
  uint8_t* const copy = &padded[kMargin];
  std::memset(padded.data(), '0', kMargin);
  std::memcpy(copy, text.data(), text.size());
  std::memset(copy + text.size(), '0', kMargin);
  FindCellEnds(copy, text.size(), separator, following, out);
  if (decimal_mark != '.') {
    // The shapes know only the point, so the two marks change places.
    const auto mark = static_cast<uint8_t>(decimal_mark);
    for (uint8_t& letter : std::span(copy, text.size())) {
      letter = letter == mark ? '.' : (letter == '.' ? mark : letter);
    }
  }
  ParseCells(copy, out);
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
