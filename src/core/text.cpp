#include "core/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <optional>
#include <tuple>

namespace neural {
namespace {

struct CodePoint {
  char32_t value;
  size_t bytes;
  bool valid;
};

CodePoint FirstCodePoint(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const size_t bytes = std::countl_one(lead);
  if (bytes == 0) return {lead, 1, true};
  const CodePoint stray = {lead, 1, false};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return stray;
  char32_t value = lead & (0x7FU >> bytes);
  for (size_t i = 1; i < bytes; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    if (next >> 6U != 2) return stray;
    value = value << 6U | (next & 0x3FU);
  }
  constexpr std::array<char32_t, 5> kLowestOfLength = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = value >= 0xD800 && value <= 0xDFFF;
  if (value < kLowestOfLength[bytes] || value > 0x10FFFF || surrogate) return stray;
  return {value, bytes, true};
}

bool Within(char32_t value, char32_t first, char32_t last) {
  return value >= first && value <= last;
}

bool ReordersText(char32_t value) {
  return Within(value, 0x2028, 0x202E) || Within(value, 0x2066, 0x2069);
}

size_t CodePointWidth(char32_t value) {
  const bool combining =
      Within(value, 0x300, 0x36F) || Within(value, 0x200B, 0x200F) || Within(value, 0xFE00, 0xFE0F);
  const bool wide = Within(value, 0x1100, 0x115F) || Within(value, 0x2E80, 0xA4CF) ||
                    Within(value, 0xAC00, 0xD7A3) || Within(value, 0xF900, 0xFAFF) ||
                    Within(value, 0xFF00, 0xFF60) || Within(value, 0x1F300, 0x1FAFF) ||
                    Within(value, 0x20000, 0x3FFFD);
  return combining ? 0 : (wide ? 2 : 1);
}

char32_t LowercaseOfTwoBytes(char32_t value) {
  const bool latin = Within(value, 0xC0, 0xDE) && value != 0xD7;
  if (latin || Within(value, 0x391, 0x3AB) || Within(value, 0x410, 0x42F)) return value + 0x20;
  return Within(value, 0x400, 0x40F) ? value + 0x50 : value;
}

// Removes the leading run of digits from `text` and returns it without its leading zeros.
std::string_view TakeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

std::strong_ordering CompareByRuns(std::string_view left, std::string_view right) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  while (!left.empty() && !right.empty()) {
    if (is_digit(left.front()) && is_digit(right.front())) {
      const std::string_view first = TakeDigits(left);
      const std::string_view second = TakeDigits(right);
      if (first != second) {
        return std::tuple(first.size(), first) <=> std::tuple(second.size(), second);
      }
    } else if (left.front() != right.front()) {
      return left <=> right;
    } else {
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left.size() <=> right.size();
}

}  // namespace

std::string PrintableJson(std::string_view json) {
  std::string safe;
  while (!json.empty()) {
    const auto [value, bytes, valid] = FirstCodePoint(json);
    if (Within(value, 0x7F, 0x9F) || ReordersText(value)) {
      safe += fmt::format("\\u{:04x}", static_cast<uint32_t>(value));
    } else {
      safe += json.substr(0, bytes);
    }
    json.remove_prefix(bytes);
  }
  return safe;
}

std::string Printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const auto [value, bytes, valid] = FirstCodePoint(text);
    if (!valid || value < 0x20 || Within(value, 0x7F, 0x9F)) {
      safe += fmt::format("\\x{:02x}", static_cast<uint32_t>(value));
    } else if (ReordersText(value)) {
      safe += fmt::format("\\u{:04x}", static_cast<uint32_t>(value));
    } else {
      safe += text.substr(0, bytes);
    }
    text.remove_prefix(bytes);
  }
  return safe;
}

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 60;
  size_t kept = 0;
  while (kept < std::min(text.size(), kLongest)) kept += FirstCodePoint(text.substr(kept)).bytes;
  return fmt::format("\"{}{}\"", Printable(text.substr(0, kept)), kept < text.size() ? "..." : "");
}

size_t DisplayWidth(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const CodePoint first = FirstCodePoint(text);
    width += CodePointWidth(first.value);
    text.remove_prefix(first.bytes);
  }
  return width;
}

std::string WithCommas(int64_t number) {
  std::string digits = std::to_string(number);
  const size_t sign = number < 0 ? 1 : 0;
  for (size_t end = digits.size(); end > sign + 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string ListOfNames(std::span<const std::string> names, size_t most) {
  const size_t shown = names.size() <= most ? names.size() : most - 2;
  std::string list;
  for (size_t i = 0; i < shown; ++i) {
    list += i == 0 ? "" : (i + 1 == names.size() ? " and " : ", ");
    list += Quoted(names[i]);
  }
  if (shown == names.size()) return list;
  return fmt::format("{} and {} more", list,
                     WithCommas(static_cast<int64_t>(names.size() - shown)));
}

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (size_t at = 0; at < lower.size(); ++at) {
    if (lower[at] >= 'A' && lower[at] <= 'Z') lower[at] = static_cast<char>(lower[at] - 'A' + 'a');
    if (static_cast<unsigned char>(lower[at]) < 0xC3) continue;
    const CodePoint letter = FirstCodePoint(text.substr(at));
    if (letter.bytes != 2) continue;
    const char32_t small = LowercaseOfTwoBytes(letter.value);
    lower[at] = static_cast<char>(0xC0U | small >> 6U);
    lower[++at] = static_cast<char>(0x80U | (small & 0x3FU));
  }
  return lower;
}

std::string_view Trimmed(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  const auto is_space = [](char letter) { return letter == ' ' || letter == '\t'; };
  while (!text.empty() && (is_space(text.front()) || text.starts_with(kNoBreakSpace))) {
    text.remove_prefix(is_space(text.front()) ? 1 : kNoBreakSpace.size());
  }
  while (!text.empty() && (is_space(text.back()) || text.ends_with(kNoBreakSpace))) {
    text.remove_suffix(is_space(text.back()) ? 1 : kNoBreakSpace.size());
  }
  return text;
}

std::optional<double> WholeTextAsNumber(std::string_view text) {
  double value = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), value);
  if (failure != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

bool NaturalLess(std::string_view left, std::string_view right) {
  const std::optional<double> first = WholeTextAsNumber(left);
  const std::optional<double> second = WholeTextAsNumber(right);
  if (first.has_value() != second.has_value()) return first.has_value();
  if (first != second) return first < second;
  const std::strong_ordering order =
      first ? std::strong_ordering::equal : CompareByRuns(left, right);
  return order == 0 ? left < right : order < 0;
}

}  // namespace neural
