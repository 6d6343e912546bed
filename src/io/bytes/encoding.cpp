#include "io/bytes/encoding.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "neural/core/error.h"

namespace neural::io {
namespace {

using namespace std::string_view_literals;

bool IsHighSurrogate(char32_t unit) { return unit >= 0xD800 && unit < 0xDC00; }
bool IsLowSurrogate(char32_t unit) { return unit >= 0xDC00 && unit < 0xE000; }

class WideTextStream final : public ByteStream {
 public:
  WideTextStream(ByteSource wide, Encoding encoding)
      : wide_(std::move(wide)), encoding_(encoding) {}

  size_t ReadSome(std::span<char> out) override {
    while (handed_ == decoded_.size()) {
      if (!DecodeMore()) return 0;
    }
    const size_t count = decoded_.copy(out.data(), out.size(), handed_);
    handed_ += count;
    return count;
  }

  double share() const override { return wide_.share(); }

 private:
  bool DecodeMore() {
    units_.clear();
    decoded_.clear();
    handed_ = 0;
    wide_.Append(size_t{64} << 10U, units_);
    if (units_.size() % encoding_.unit_bytes != 0 || (units_.empty() && pending_ != 0)) {
      throw Error(fmt::format("{} is cut off in the middle of a UTF-{} character.", wide_.name(),
                              8 * encoding_.unit_bytes),
                  "Copy or write the file again.");
    }
    for (size_t at = 0; at < units_.size(); at += encoding_.unit_bytes) {
      Decode(encoding_.UnitAt(&units_[at]));
    }
    return !units_.empty();
  }

  void Decode(char32_t unit) {
    const char32_t high = std::exchange(pending_, 0);
    if (high != 0 && IsLowSurrogate(unit)) {
      AppendUtf8(0x10000 + ((high - 0xD800) << 10U) + (unit - 0xDC00), decoded_);
      return;
    }
    if (high != 0) AppendUtf8(high, decoded_);
    if (IsHighSurrogate(unit)) {
      pending_ = unit;
    } else {
      AppendUtf8(unit, decoded_);
    }
  }

  ByteSource wide_;
  Encoding encoding_;
  std::string units_;
  std::string decoded_;
  size_t handed_ = 0;
  char32_t pending_ = 0;  // The first half of a surrogate pair.
};

}  // namespace

Encoding Encoding::Of(std::string_view start) {
  if (start.starts_with("\xEF\xBB\xBF")) return {1, false, 3};
  if (start.starts_with("\xFF\xFE\0\0"sv)) return {4, false, 4};
  if (start.starts_with("\0\0\xFE\xFF"sv)) return {4, true, 4};
  if (start.starts_with("\xFF\xFE")) return {2, false, 2};
  if (start.starts_with("\xFE\xFF")) return {2, true, 2};
  // Digits and separators have a zero in the upper half of their UTF-16 unit.
  std::array<size_t, 2> zeros = {};
  start = start.substr(0, 256);
  for (size_t i = 0; i < start.size(); ++i) zeros[i % 2] += start[i] == '\0' ? 1 : 0;
  const auto [fewer, more] = std::ranges::minmax(zeros);
  if (more > start.size() / 4 && fewer <= more / 8) return {2, zeros[0] == more, 0};
  return {};
}

char32_t Encoding::UnitAt(const char* bytes) const {
  char32_t unit = 0;
  for (size_t i = 0; i < unit_bytes; ++i) {
    unit = unit << 8U | static_cast<unsigned char>(bytes[big_endian ? i : unit_bytes - 1 - i]);
  }
  return unit;
}

ByteSource AsText(ByteSource source) {
  const Encoding encoding = Encoding::Of(source.Peek(256));
  std::string mark;
  source.Append(encoding.mark_bytes, mark);
  if (encoding.unit_bytes == 1) return source;
  const std::string name = source.name();
  const Memory memory = source.memory();
  return {std::make_unique<WideTextStream>(std::move(source), encoding), name, memory};
}

std::string_view AsUtf8(std::string_view text, std::string& scratch) {
  unsigned all_bits = 0;
  for (const char byte : text) all_bits |= static_cast<unsigned char>(byte);
  if (all_bits < 0x80 || simdjson::validate_utf8(text.data(), text.size())) return text;
  // Windows-1252 differs from Latin-1 in the bytes 0x80 to 0x9F.
  constexpr std::u32string_view kWindowsRange = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
  static_assert(kWindowsRange.size() == 32);
  std::string converted;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    AppendUtf8(byte >= 0x80 && byte < 0xA0 ? kWindowsRange[byte - 0x80] : byte, converted);
  }
  return scratch = std::move(converted);
}

void AppendUtf8(char32_t character, std::string& out) {
  if (character > 0x10FFFF || IsHighSurrogate(character) || IsLowSurrogate(character)) {
    character = 0xFFFD;
  }
  if (character < 0x80) {
    out += static_cast<char>(character);
    return;
  }
  const unsigned following = character < 0x800 ? 1 : (character < 0x10000 ? 2 : 3);
  out += static_cast<char>(0xFF80U >> following | character >> (6 * following));
  for (unsigned left = following; left > 0; --left) {
    out += static_cast<char>(0x80U | (character >> (6 * (left - 1)) & 0x3FU));
  }
}

}  // namespace neural::io
