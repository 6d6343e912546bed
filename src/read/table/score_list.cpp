#include "read/table/score_list.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string>

#include "read/bytes/encoding.h"
#include "read/table/cell.h"

namespace neural::io {
namespace {

bool IsListSpace(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

bool EndsListToken(char letter) {
  return IsListSpace(letter) || letter == ',' || letter == ':' || letter == ']' || letter == '}' ||
         letter == '(' || letter == ')';
}

// Undoes the backslashes of JSON and Python. `text` begins after the backslash.
void TakeEscape(std::string_view& text, std::string& out) {
  const auto take_unit = [&text](size_t digits) {
    uint32_t unit = 0xFFFD;
    digits = std::min(digits, text.size());
    std::from_chars(text.data(), text.data() + digits, unit, 16);
    text.remove_prefix(digits);
    return unit;
  };
  const char letter = text.front();
  text.remove_prefix(1);
  if (letter != 'u' && letter != 'x') {
    out += letter == 'n' ? '\n' : (letter == 't' ? '\t' : letter);
    return;
  }
  uint32_t character = take_unit(letter == 'u' ? 4 : 2);
  if (character >> 10U == 0xD800 >> 10U && text.starts_with("\\u")) {
    text.remove_prefix(2);
    character = 0x10000 + ((character & 0x3FFU) << 10U) + (take_unit(4) & 0x3FFU);
  }
  AppendUtf8(character, out);
}

}  // namespace

void TakeQuotedText(std::string_view& text, char quote, std::string& out) {
  while (!text.empty() && text.front() != quote) {
    const char letter = text.front();
    text.remove_prefix(1);
    letter == '\\' && !text.empty() ? TakeEscape(text, out) : out.push_back(letter);
  }
}

void ScoreListParser::AddCell(std::string_view text, Column& column) {
  rest_ = text;
  items_.clear();
  keys_.clear();
  const bool closes = text.ends_with(']') || text.ends_with('}') || text.ends_with(')');
  if (closes && ParseCell(column) && !items_.empty() &&
      (keys_.empty() || keys_.size() == items_.size())) {
    column.AddList(items_, keys_, text);
  } else {
    column.AddWord(text);
  }
}

bool ScoreListParser::ParseCell(Column& column) {
  // After the list in a call come only its dtype and device.
  const bool call = std::ranges::any_of(
      std::array{"tensor(", "array(", "np.", "numpy.", "tf.Tensor(", "Array(", "DenseVector("},
      [this](const char* name) { return rest_.starts_with(name); });
  if (call) rest_.remove_prefix(rest_.find('(') + 1);
  bool parsed = false;
  if (Take('{')) {
    parsed = ParseMap(column);
  } else if (Take('(')) {
    parsed = ParseList(column, ')');
  } else if (Take('[')) {
    // A batch of one row has two pairs of brackets.
    parsed = Take('[') ? ParseList(column, ']') && Take(']') : ParseList(column, ']');
  } else {
    parsed = call && TakeNumber();
  }
  return parsed && (call || rest_.empty());
}

bool ScoreListParser::ParseList(Column& column, char closing) {
  while (!Take(closing)) {
    if (!(Take('{') ? ParseMap(column) : TakeNumber())) return false;
    Take(',');
  }
  return true;
}

bool ScoreListParser::ParseMap(Column& column) {
  const size_t first = items_.size();
  std::optional<std::string> entry_class;
  std::optional<double> entry_score;
  bool all_numbers = true;
  std::string key;
  std::string value;
  while (!Take('}')) {
    if (!TakeScalar(key) || !Take(':') || !TakeScalar(value)) return false;
    Take(',');
    const std::optional<double> number = ParseNumber(value);
    all_numbers = all_numbers && (number || IsMissing(value));
    if (NamesEntryClass(key)) entry_class = value;
    if (NamesEntryScore(key)) entry_score = number.value_or(kNoNumber);
    keys_.push_back(column.Intern(key));
    items_.push_back(number.value_or(kNoNumber));
  }
  if (!entry_class || !entry_score) return all_numbers;
  if (keys_.size() != items_.size()) return false;
  keys_.resize(first);
  items_.resize(first);
  keys_.push_back(column.Intern(*entry_class));
  items_.push_back(*entry_score);
  return true;
}

bool ScoreListParser::TakeNumber() {
  std::string text;
  if (!TakeScalar(text) || text.empty()) return false;
  const std::optional<double> number = ParseNumber(text);
  items_.push_back(number.value_or(kNoNumber));
  return number || IsMissing(text);
}

// A bare token or a quoted string, perhaps inside a call such as np.float32(0.7).
bool ScoreListParser::TakeScalar(std::string& text) {
  bool call = false;
  for (;;) {
    text.clear();
    const bool apostrophe = Take('\'');
    if (apostrophe || Take('"')) {
      const char quote = apostrophe ? '\'' : '"';
      TakeQuotedText(rest_, quote, text);
      return Take(quote) && (!call || Take(')'));
    }
    text.assign(rest_.begin(), std::ranges::find_if(rest_, EndsListToken));
    rest_.remove_prefix(text.size());
    if (call || !rest_.starts_with('(')) return !text.empty() && (!call || Take(')'));
    call = Take('(');
  }
}

bool ScoreListParser::Take(char letter) {
  while (!rest_.empty() && IsListSpace(rest_.front())) rest_.remove_prefix(1);
  if (!rest_.starts_with(letter)) return false;
  rest_.remove_prefix(1);
  return true;
}

bool NamesEntryClass(std::string_view key) {
  static constexpr std::array<std::string_view, 5> kNames = {"label", "class", "name", "class_name",
                                                             "category"};
  return std::ranges::find(kNames, Lowercase(key)) != kNames.end();
}

bool NamesEntryScore(std::string_view key) {
  static constexpr std::array<std::string_view, 6> kNames = {"score",      "prob",  "probability",
                                                             "confidence", "logit", "p"};
  return std::ranges::find(kNames, Lowercase(key)) != kNames.end();
}

}  // namespace neural::io
