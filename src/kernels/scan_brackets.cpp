#include "kernels/scan_brackets.h"

#include <bit>
#include <utility>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/scan_brackets.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/mask_bits-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A bit for each of 64 letters that is `letter`, once the bits `ignored` are set in it.
HWY_INLINE uint64_t PlacesOf(const char* text, uint8_t letter, uint8_t ignored = 0) {
  const hn::CappedTag<uint8_t, 64> tag;
  uint64_t places = 0;
  for (size_t i = 0; i < 64; i += hn::Lanes(tag)) {
    const auto letters = hn::LoadU(tag, reinterpret_cast<const uint8_t*>(text) + i);
    places |= BitsOfMask(tag, hn::Or(letters, hn::Set(tag, ignored)) == hn::Set(tag, letter)) << i;
  }
  return places;
}

// Tells which letters of a text lie in strings, 64 at a time.
class StringFinder {
 public:
  HWY_INLINE uint64_t Next(const char* text) {
    uint64_t escaped = std::exchange(first_is_escaped_, 0);
    for (uint64_t left = PlacesOf(text, '\\') & ~escaped; left != 0;) {
      const uint64_t backslash = left & (0 - left);
      escaped |= backslash << 1U;
      first_is_escaped_ = backslash >> 63U;
      left &= ~(backslash | escaped);
    }
    // Each bit becomes the parity of the quotes up to it.
    uint64_t inside = PlacesOf(text, '"') & ~escaped;
    for (unsigned shift = 1; shift < 64; shift *= 2) inside ^= inside << shift;
    inside ^= begins_inside_;
    begins_inside_ = 0 - (inside >> 63U);
    return inside;
  }

 private:
  uint64_t first_is_escaped_ = 0;
  uint64_t begins_inside_ = 0;  // All ones, or none.
};

}  // namespace

ScannedBrackets ScanBrackets(std::string_view text, size_t most_depth) {
  constexpr uint8_t kCurly = '{' - '[';
  StringFinder strings;
  ScannedBrackets found;
  size_t depth = 0;
  for (size_t start = 0; start < text.size(); start += 64) {
    const char* const letters = text.data() + start;
    uint64_t outside = ~strings.Next(letters);
    if (text.size() - start < 64) outside &= (uint64_t{1} << (text.size() - start)) - 1;
    const uint64_t opening = PlacesOf(letters, '{', kCurly) & outside;
    const uint64_t closing = PlacesOf(letters, '}', kCurly) & outside;
    const uint64_t line_feeds = PlacesOf(letters, '\n') & outside;
    if (depth > hwy::PopCount(closing) && depth + hwy::PopCount(opening) <= most_depth) {
      depth = depth + hwy::PopCount(opening) - hwy::PopCount(closing);
    } else {
      for (uint64_t left = opening | closing; left != 0; left &= left - 1) {
        const int place = std::countr_zero(left);
        depth = depth + 2 * (opening >> place & 1U) - 1;
        if (depth > most_depth) return {.is_too_deep = true};
        if (depth > 0) continue;
        found.lines += static_cast<int64_t>(hwy::PopCount(line_feeds << (63 - place)));
        found.length = start + place + 1;
        return found;
      }
    }
    found.lines += static_cast<int64_t>(hwy::PopCount(line_feeds));
  }
  return found;
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural::kernels {

HWY_EXPORT(ScanBrackets);

ScannedBrackets ScanBrackets(std::string_view text, size_t most_depth) {
  return HWY_DYNAMIC_DISPATCH(ScanBrackets)(text, most_depth);
}

}  // namespace neural::kernels
#endif
