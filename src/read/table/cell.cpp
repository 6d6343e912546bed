#include "read/table/cell.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace neural::io {
namespace {

// Longer text is no number that a program wrote, and is not worth a closer look.
constexpr size_t kLongestNumber = 400;

std::optional<double> PlainNumber(std::string_view text) {
  double value = 0;
  const auto [end, failure] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

std::string_view Unsigned(std::string_view text) {
  return text.starts_with('-') || text.starts_with('+') ? text.substr(1) : text;
}

// Whether `text` reads as 12,345,678 with `mark` between its thousands.
bool IsGrouped(std::string_view text, char mark) {
  text = Unsigned(text);
  const size_t lead = text.find(mark);
  if (lead > 3 || text.starts_with('0') || !AllDigits(text.substr(0, lead))) return false;
  for (text.remove_prefix(lead); !text.empty(); text.remove_prefix(4)) {
    if (text.size() < 4 || text[0] != mark || !AllDigits(text.substr(1, 3))) return false;
  }
  return true;
}

// `text` without its thousands marks and with a point, if it is a number under that decimal mark.
std::optional<double> NumberWithMark(std::string text, char decimal) {
  const char thousands = decimal == '.' ? ',' : '.';
  if (text.find(thousands) != std::string::npos) {
    const std::string_view whole = std::string_view(text).substr(0, text.find(decimal));
    if (!IsGrouped(whole, thousands) || text.find(thousands, whole.size()) != std::string::npos) {
      return std::nullopt;
    }
    std::erase(text, thousands);
  }
  std::ranges::replace(text, decimal, '.');
  return PlainNumber(text);
}

// The number's text without the ways of typography: a plus, a long minus, spaces and a percent
// sign.
std::string BareNumber(std::string_view cell) {
  constexpr std::string_view kLongMinus = "\u2212";
  cell = Trimmed(cell);
  std::string text;
  if (cell.starts_with(kLongMinus)) {
    text = "-";
    cell.remove_prefix(kLongMinus.size());
  } else if (cell.starts_with('+') && !cell.starts_with("+-")) {
    cell.remove_prefix(1);
  }
  if (!cell.ends_with('%')) return text.append(cell);
  text.append(Trimmed(cell.substr(0, cell.size() - 1)));
  // Moving the exponent gives the very number that 0.91 gives. Dividing 91 by 100 may not.
  const size_t letter = text.find_first_of("eE");
  if (letter == std::string::npos) return text + "e-2";
  const std::string_view exponent = std::string_view(text).substr(letter + 1);
  if (!AllDigits(Unsigned(exponent)) || exponent.size() > 5) return {};
  return fmt::format("{}e{}", text.substr(0, letter), std::stoi(std::string(exponent)) - 2);
}

// "-5" for -$5, US$-5 and -5 €.
std::string WithoutCurrencySign(std::string text) {
  static constexpr std::array<std::string_view, 12> kSigns = {"$", "€", "£", "¥", "₹", "₩",
                                                              "₽", "₺", "₪", "₫", "฿", "￥"};
  for (const std::string_view sign : kSigns) {
    const size_t at = text.find(sign);
    if (at == std::string::npos) continue;
    std::string_view before = std::string_view(text).substr(0, at);
    const std::string_view after = Trimmed(std::string_view(text).substr(at + sign.size()));
    for (int letters = 0; letters < 2 && sign == "$"; ++letters) {
      if (!before.empty() && before.back() >= 'A' && before.back() <= 'Z') before.remove_suffix(1);
    }
    before = Trimmed(before);
    // The sign stands at one end of the digits.
    if (std::ranges::any_of(before, IsDigit) && std::ranges::any_of(after, IsDigit)) break;
    return std::string(before).append(after);
  }
  return text;
}

// The number in an amount as ledgers write it, with its own marks.
std::string BareAmount(std::string_view cell) {
  std::string text = WithoutCurrencySign(std::string(cell));
  if (text.size() > 1 && text.starts_with('(') && text.ends_with(')')) {
    text = "-" + text.substr(1, text.size() - 2);
  } else if (text.ends_with('-')) {
    text = "-" + text.substr(0, text.size() - 1);
  }
  for (const std::string_view gap : {"\u00a0", "\u202f", "\u2009", "'", "\u2019"}) {
    for (size_t at = 0; (at = text.find(gap, at)) != std::string::npos;) {
      text.replace(at, gap.size(), " ");
    }
  }
  const size_t decimal = std::min(text.find_first_of(".,"), text.size());
  if (IsGrouped(std::string_view(text).substr(0, decimal), ' ') &&
      text.find(' ', decimal) == std::string::npos) {
    std::erase(text, ' ');
  }
  return text;
}

// A quick look, since most words are far from any number.
bool CouldBeAmount(std::string_view cell) {
  const auto letters =
      std::ranges::count_if(cell, [](char letter) { return letter >= 'a' && letter <= 'z'; });
  return cell.size() <= kLongestNumber && letters <= 1 && std::ranges::any_of(cell, IsDigit);
}

}  // namespace

std::optional<double> ParseNumber(std::string_view cell, DecimalMark mark) {
  if (mark != DecimalMark::kComma) {
    if (const std::optional<double> plain = PlainNumber(cell)) return plain;
  }
  if (!CouldBeAmount(cell) && !cell.ends_with("nf") && !cell.ends_with("nfinity"))
    return std::nullopt;
  const std::string text = BareNumber(cell);
  const std::optional<double> with_point = NumberWithMark(text, '.');
  const std::optional<double> with_comma = NumberWithMark(text, ',');
  if (!with_point || !with_comma) return with_point ? with_point : with_comma;
  if (mark == DecimalMark::kUnknown && text.find(',') != std::string::npos) return std::nullopt;
  return mark == DecimalMark::kComma ? with_comma : with_point;
}

std::optional<double> ParseAmount(std::string_view cell, DecimalMark mark) {
  if (const std::optional<double> number = ParseNumber(cell, mark)) return number;
  return CouldBeAmount(cell) ? ParseNumber(BareAmount(cell), mark) : std::nullopt;
}

DecimalMark DecimalMarkOf(std::string_view cell) {
  if (!CouldBeAmount(cell)) return DecimalMark::kUnknown;
  const std::string text = BareNumber(BareAmount(cell));
  const bool with_point = NumberWithMark(text, '.').has_value();
  if (with_point == NumberWithMark(text, ',').has_value()) return DecimalMark::kUnknown;
  return with_point ? DecimalMark::kPoint : DecimalMark::kComma;
}

std::string CanonicalLabel(std::string_view cell, DecimalMark mark) {
  // Codes such as 007, and numbers too long for a double, keep their digits.
  if (cell.empty() || cell.ends_with('%') || cell != Trimmed(cell) ||
      (AllDigits(Unsigned(cell)) && cell.front() != '+' && cell != "-0")) {
    return std::string(cell);
  }
  const bool has_comma = cell.find(',') != std::string_view::npos;
  if (has_comma && mark != DecimalMark::kComma) return std::string(cell);
  const std::optional<double> number = ParseNumber(cell, has_comma ? mark : DecimalMark::kPoint);
  return number && std::isfinite(*number) ? CanonicalLabel(*number) : std::string(cell);
}

}  // namespace neural::io
