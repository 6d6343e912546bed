#include "core/text.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <optional>
#include <tuple>

namespace neural {
namespace {

struct CodePoint {
  char32_t value;
  size_t bytes;
  bool valid;
};

const utf8proc_uint8_t* Utf8Bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// A byte that is not UTF-8 stands for itself.
CodePoint FirstCodePoint(std::string_view text) {
  utf8proc_int32_t value = 0;
  const utf8proc_ssize_t bytes = utf8proc_iterate(Utf8Bytes(text), std::ssize(text), &value);
  if (bytes <= 0) return {*Utf8Bytes(text), 1, false};
  return {static_cast<char32_t>(value), static_cast<size_t>(bytes), true};
}

bool Within(char32_t value, char32_t first, char32_t last) {
  return value >= first && value <= last;
}

bool ReordersText(char32_t value) {
  return Within(value, 0x2028, 0x202E) || Within(value, 0x2066, 0x2069);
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
    width += utf8proc_charwidth(static_cast<utf8proc_int32_t>(first.value));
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
  std::string lower;
  if (IsAscii(text)) {
    lower = text;
    for (char& letter : lower) {
      if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
  }
  while (!text.empty()) {
    const auto [value, bytes, valid] = FirstCodePoint(text);
    std::array<utf8proc_uint8_t, 4> small = {*Utf8Bytes(text)};
    const utf8proc_int32_t code = utf8proc_tolower(static_cast<utf8proc_int32_t>(value));
    const utf8proc_ssize_t count = valid ? utf8proc_encode_char(code, small.data()) : 1;
    lower.append(small.begin(), small.begin() + count);
    text.remove_prefix(bytes);
  }
  return lower;
}

std::string Normalised(std::string_view text) {
  // Ordering a run of accents takes quadratic time, and no name is this long.
  constexpr size_t kLongestName = 4096;
  if (text.size() > kLongestName || IsAscii(text)) return std::string(text);
  utf8proc_uint8_t* composed = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(Utf8Bytes(text), std::ssize(text), &composed,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<void, void (*)(void*)> owner(composed, std::free);
  return size < 0 ? std::string(text) : std::string(composed, composed + size);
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
  const auto [end, failure] = fast_float::from_chars(text.begin(), text.end(), value);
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
