#include "read/json/json_parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/bytes/encoding.h"
#include "read/table/unreadable.h"

namespace neural::io {
namespace {

namespace dom = simdjson::dom;

// Whether the text begins with the escape of a surrogate whose second digit is one of these.
bool BeginsWithSurrogate(std::string_view text, std::string_view digits) {
  return text.size() >= 6 && (text.starts_with("\\ud") || text.starts_with("\\uD")) &&
         digits.find(text[3]) != std::string_view::npos;
}

// Half an emoji, where a text was cut short, becomes U+FFFD.
void AppendWithoutLoneSurrogates(std::string_view token, std::string& out) {
  constexpr std::string_view kHigh = "89abAB";
  constexpr std::string_view kLow = "cdefCDEF";
  for (size_t length = 0; !token.empty(); token.remove_prefix(std::min(length, token.size()))) {
    const bool high = BeginsWithSurrogate(token, kHigh);
    const bool pair = high && BeginsWithSurrogate(token.substr(6), kLow);
    const bool lone = !pair && (high || BeginsWithSurrogate(token, kLow));
    length = pair ? 12 : (lone ? 6 : (token.front() == '\\' ? 2 : 1));
    out += lone ? std::string_view("\\ufffd") : token.substr(0, length);
  }
}

// Puts quotes around what Python writes and simdjson refuses: NaN, Infinity and huge integers.
std::string WithOddNumbersQuoted(std::string_view text) {
  std::string mended;
  for (size_t at = 0; at < text.size();) {
    size_t end = at + 1;
    if (text[at] == '"') {
      while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
      ++end;
    } else {
      end = std::max(end, std::min(text.find_first_of("\"[]{},: \t\r\n", at), text.size()));
    }
    const std::string_view token = text.substr(at, end - at);
    const bool huge = token.size() > 18 && token.find_first_not_of("-0123456789") == token.npos;
    if (huge || token == "NaN" || token == "Infinity" || token == "-Infinity") {
      mended.append("\"").append(token).append("\"");
    } else {
      AppendWithoutLoneSurrogates(token, mended);
    }
    at = end;
  }
  return mended;
}

}  // namespace

simdjson::error_code JsonParser::ParseMended(std::string_view text, dom::element& value) {
  const std::string decoded =
      IsUtf8(text) ? std::string(text) : WithBadBytesMarked(text, kUndecodedMark);
  const simdjson::error_code failure = parser_.parse(WithOddNumbersQuoted(decoded)).get(value);
  if (failure == simdjson::MEMALLOC) throw std::bad_alloc();
  return failure;
}

dom::element JsonParser::Parse(const JsonRecord& record, std::string_view source) {
  dom::element value;
  simdjson::error_code failure =
      parser_.parse(record.text.data(), record.text.size(), false).get(value);
  if (failure != simdjson::SUCCESS) failure = ParseMended(record.text, value);
  if (failure == simdjson::SUCCESS) return value;
  if (!IsUtf8(record.text))
    FailNotUtf8(fmt::format("{}, line {}", source, record.line), record.text);
  throw Error(
      fmt::format("{}, line {}: {} is not valid JSON.", source, record.line, Quoted(record.text)),
      simdjson::error_message(failure));
}

std::optional<dom::element> JsonParser::TryParse(std::string_view text) {
  dom::element value;
  const bool parsed = parser_.parse(text.data(), text.size()).get(value) == simdjson::SUCCESS ||
                      ParseMended(text, value) == simdjson::SUCCESS;
  return parsed ? std::optional(value) : std::nullopt;
}

std::string JsonScalarText(dom::element value) {
  if (value.is_string()) return std::string(value.get_string().value_unsafe());
  if (value.is_bool()) return value.get_bool().value_unsafe() ? "true" : "false";
  if (value.is_int64()) return std::to_string(value.get_int64().value_unsafe());
  if (value.is_uint64()) return std::to_string(value.get_uint64().value_unsafe());
  return value.is_number() ? CanonicalLabel(value.get_double().value_unsafe()) : "";
}

void AddJsonScalar(dom::element value, ScoreListParser& lists, Column& column) {
  std::string_view text;
  double number = 0;
  if (value.get(text) == simdjson::SUCCESS) {
    lists.AddCell(Trimmed(text), column);
  } else if (value.get(number) == simdjson::SUCCESS && std::abs(number) < 0x1p53) {
    column.AddNumber(number);
  } else {
    column.AddWord(JsonScalarText(value));
  }
}

}  // namespace neural::io
