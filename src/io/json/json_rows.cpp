#include "io/json/json_rows.h"

#include <fmt/format.h>

#include <cmath>
#include <optional>

#include "core/text.h"
#include "io/bytes/encoding.h"
#include "io/bytes/input_limits.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

namespace dom = simdjson::dom;

// Records that each have keys of their own would fill memory with missing cells.
constexpr size_t kFreeJsonCells = 1'000'000;
constexpr size_t kMostCellsPerValue = 16;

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
      mended.append(token);
    }
    at = end;
  }
  return mended;
}

// NaN for a missing score, and nothing for what is no score.
std::optional<double> JsonScore(dom::element value) {
  if (value.is_number()) return value.get_double().value_unsafe();
  if (value.is_null()) return kNoNumber;
  if (value.is_bool()) return value.get_bool().value_unsafe() ? 1 : 0;
  std::string_view text;
  if (value.get(text) != simdjson::SUCCESS) return std::nullopt;
  return IsMissing(text) ? kNoNumber : ParseNumber(text);
}

}  // namespace

dom::element JsonParser::Parse(const JsonRecord& record, std::string_view source) {
  dom::element value;
  simdjson::error_code failure =
      parser_.parse(record.text.data(), record.text.size(), false).get(value);
  if (failure != simdjson::SUCCESS && failure != simdjson::MEMALLOC) {
    std::string scratch;
    failure = parser_.parse(WithOddNumbersQuoted(AsUtf8(record.text, scratch))).get(value);
  }
  if (failure == simdjson::SUCCESS) return value;
  if (failure == simdjson::MEMALLOC) throw std::bad_alloc();
  throw Error(
      fmt::format("{}, line {}: {} is not valid JSON.", source, record.line, Quoted(record.text)),
      simdjson::error_message(failure));
}

std::string JsonScalarText(dom::element value) {
  if (value.is_string()) return std::string(value.get_string().value_unsafe());
  if (value.is_bool()) return value.get_bool().value_unsafe() ? "true" : "false";
  if (value.is_int64()) return std::to_string(value.get_int64().value_unsafe());
  if (value.is_uint64()) return std::to_string(value.get_uint64().value_unsafe());
  return value.is_number() ? CanonicalLabel(value.get_double().value_unsafe()) : "";
}

JsonRows::JsonRows(Table& table, const ColumnFilter& wanted) : table_(table), wanted_(wanted) {
  table.lines.clear();
  table.columns.clear();
  table.is_sparse = true;
  table.has_names = true;
}

void JsonRows::BeginRow(int64_t line) {
  table_.lines.push_back(line);
  next_column_ = 0;
}

void JsonRows::AddRow(dom::element value, int64_t line) {
  BeginRow(line);
  if (value.is_object()) {
    for (const auto [name, member] : dom::object(value)) AddField(name, member);
    return;
  }
  table_.has_names = false;
  const bool is_array = value.is_array();
  if (!is_array || (CollectScores(value) && !keys_.empty())) {
    AddField("1", value);
    return;
  }
  size_t position = 0;
  for (const dom::element cell : dom::array(value)) {
    AddField(std::to_string(++position), cell);
  }
}

void JsonRows::AddField(std::string_view name, dom::element value) {
  const bool nested = value.is_object() || value.is_array();
  if (nested && !CollectScores(value)) {
    if (value.is_array()) {
      // Some other list, which is shown if it turns up where scores should be.
      if (Column* column = NextCellOf(name)) column->AddWord("[...]");
      return;
    }
    for (const auto [inner, member] : dom::object(value)) {
      AddField(fmt::format("{}.{}", name.substr(0, 200), inner), member);
    }
    return;
  }
  Column* column = NextCellOf(name);
  if (column == nullptr) return;
  if (nested) {
    key_codes_.clear();
    for (const std::string& key : keys_) key_codes_.push_back(column->Intern(key));
    column->AddList(items_, key_codes_);
  } else {
    AddValue(value, *column);
  }
}

Column* JsonRows::NextCellOf(std::string_view name) {
  std::vector<Column>& columns = table_.columns;
  if (next_column_ >= columns.size() || columns[next_column_].name != name) {
    next_column_ = names_.Intern(name);
  }
  if (next_column_ == columns.size()) {
    if (columns.size() == kMostColumns) {
      Fail(fmt::format("over {} different keys, which is the limit", WithCommas(kMostColumns)));
    }
    columns.emplace_back().name = name;
    is_wanted_.push_back(wanted_(name));
  }
  ++values_;
  if (!is_wanted_[next_column_++]) return nullptr;
  Column& column = columns[next_column_ - 1];
  if (column.rows() == table_.rows()) Fail(fmt::format("the key {} comes twice", Quoted(name)));
  if (column.rows() + 1 < table_.rows()) {
    CheckDensity();
    column.Resize(table_.rows() - 1);
  }
  return &column;
}

void JsonRows::AddValue(dom::element value, Column& column) {
  std::string_view text;
  double number = 0;
  if (value.get(text) == simdjson::SUCCESS) {
    lists_.AddCell(Trimmed(text), column);
  } else if (value.get(number) == simdjson::SUCCESS && std::abs(number) < 0x1p53) {
    column.AddNumber(number);
  } else {
    column.AddWord(JsonScalarText(value));
  }
}

// Fills items_ and keys_ from [0.7, 0.3], {"cat": 0.7}, an entry or a list of entries.
bool JsonRows::CollectScores(dom::element value) {
  items_.clear();
  keys_.clear();
  dom::object map;
  if (value.get(map) == simdjson::SUCCESS) {
    if (map.size() == 2 && CollectEntry(map)) return true;
    for (const auto [key, member] : map) {
      const std::optional<double> score = JsonScore(member);
      if (!score || member.is_bool()) return false;
      keys_.emplace_back(key);
      items_.push_back(*score);
    }
    return true;
  }
  const dom::array list = value.get_array().value_unsafe();
  for (const dom::element item : list) {
    // A batch of one row has two pairs of brackets.
    if (item.is_array()) return list.size() == 1 && CollectScores(item);
    if (item.get(map) == simdjson::SUCCESS) {
      if (!CollectEntry(map)) return false;
    } else if (const std::optional<double> score = JsonScore(item)) {
      items_.push_back(*score);
    } else {
      return false;
    }
  }
  return keys_.empty() || keys_.size() == items_.size();
}

bool JsonRows::CollectEntry(dom::object entry) {
  std::string label;
  std::optional<double> score;
  for (const auto [key, member] : entry) {
    if (NamesEntryClass(key)) label = JsonScalarText(member);
    if (NamesEntryScore(key)) score = JsonScore(member);
  }
  if (label.empty() || !score) return false;
  keys_.push_back(std::move(label));
  items_.push_back(*score);
  return true;
}

void JsonRows::CheckDensity() const {
  const size_t cells = table_.rows() * table_.columns.size();
  if (cells > kFreeJsonCells && cells / kMostCellsPerValue > values_) {
    Fail("the records so far have too few keys in common to be one table");
  }
}

void JsonRows::Finish() {
  CheckDensity();
  for (size_t i = 0; i < table_.columns.size(); ++i) {
    if (is_wanted_[i]) table_.columns[i].Resize(table_.rows());
  }
}

void JsonRows::Fail(std::string_view cause) const {
  throw Error(fmt::format("{}: {}.", table_.Place(table_.rows() - 1), cause));
}

}  // namespace neural::io
