#include "read/json/json_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/bytes/input_limits.h"
#include "read/table/column_names.h"
#include "read/table/unreadable.h"

namespace neural::io {
namespace {

namespace dom = simdjson::dom;

// Records that each have keys of their own would fill memory with missing cells.
constexpr size_t kFreeJsonCells = 1'000'000;
constexpr size_t kMostCellsPerValue = 16;

// NaN for a missing score, and nothing for what is no score.
std::optional<double> JsonScore(dom::element value) {
  if (value.is_number()) return value.get_double().value_unsafe();
  if (value.is_null()) return kNoNumber;
  if (value.is_bool()) return value.get_bool().value_unsafe() ? 1 : 0;
  std::string_view text;
  if (value.get(text) != simdjson::SUCCESS) return std::nullopt;
  return IsMissing(text) ? kNoNumber : ParseNumber(text);
}

// Such as a row's tags.
bool ListsNames(dom::element value) {
  dom::array list;
  if (value.get(list) != simdjson::SUCCESS) return false;
  size_t others = 0;
  for (const dom::element item : list) others += item.is_string() ? 0 : 1;
  return others == 0;
}

// As in {"prediction": 2, "confidence": 0.93}.
bool NameAnswerAndScore(std::span<const std::string> keys) {
  bool has_answer = false;
  bool has_score = false;
  for (const std::string& key : keys) {
    const NameHints hints = NameHints::Of(key);
    has_answer =
        has_answer || (!hints.score && (hints.prediction || hints.truth || hints.maybe_truth));
    has_score = has_score || hints.score;
  }
  return has_answer && has_score;
}

}  // namespace

JsonRows::JsonRows(Table& table, const ColumnChoice& choice,
                   const std::optional<ReplyOptions>& replies)
    : table_(table), choice_(choice) {
  if (replies)
    replies_.emplace(*replies, [this](std::string_view name) { return NextCellOf(name); });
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
    const bool is_reply = AddIfReply(kReplyColumn, value);
    for (const auto [name, member] : dom::object(value)) {
      if (!is_reply || !IsServersMember(name)) {
        AddField(name, member);
      } else if (name == "id" && choice_(name, kMostColumns) == ColumnUse::kText) {
        // A flag asks for it. The ids that a batch job makes up name no row of the user's.
        dom::element own_id;
        AddField(name, value[kBatchIdColumn].get(own_id) == simdjson::SUCCESS ? own_id : member);
      }
    }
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
  if (!value.is_object() && !value.is_array()) {
    if (Column* column = NextCellOf(name)) AddJsonScalar(value, lists_, *column);
    return;
  }
  if (AddIfReply(name, value)) return;
  const bool holds_scores = CollectScores(value) && !HoldsOtherThings(name, value);
  const bool is_one_cell = holds_scores || value.is_array();
  const bool as_text = choice_(name, next_column_) == ColumnUse::kText;
  if (Column* column = is_one_cell || as_text ? NextCellOf(name) : nullptr) {
    const bool keeps_text = as_text || (!holds_scores && ListsNames(value));
    const std::string text = keeps_text ? simdjson::minify(value) : "";
    key_codes_.clear();
    for (const std::string& key : keys_) {
      if (holds_scores) key_codes_.push_back(column->Intern(key));
    }
    holds_scores
        ? column->AddList(items_, key_codes_, text)
        : column->AddWord(keeps_text ? text : UnreadableWord("a list of neither scores nor names"));
  }
  if (is_one_cell) return;
  for (const auto [inner, member] : dom::object(value)) {
    AddField(fmt::format("{}.{}", name.substr(0, 200), inner), member);
  }
}

bool JsonRows::AddIfReply(std::string_view name, dom::element value) {
  const std::optional<Reply> reply =
      replies_ && value.is_object() ? AsReply(dom::object(value)) : std::nullopt;
  if (reply) replies_->Add(name, *reply);
  return reply.has_value();
}

// Whether an object of numbers is no map of scores, as "meta": {"id": 7, "label": 1} is not.
bool JsonRows::HoldsOtherThings(std::string_view name, dom::element value) {
  if (!value.is_object() || keys_.size() < dom::object(value).size()) return false;
  // Records mostly repeat their keys, and judging names is slow.
  auto& [judged_keys, verdict] = judged_objects_[std::string(name)];
  if (judged_keys == keys_) return verdict;
  judged_keys = keys_;
  if (NameAnswerAndScore(keys_)) return verdict = true;
  const NameHints hints = NameHints::Of(name);
  return verdict = !hints.score && !hints.prediction &&
                   std::ranges::any_of(keys_, [](const std::string& key) {
                     const NameHints inner = NameHints::Of(key);
                     return !key.empty() && !IsDigit(key.back()) && !ParseBoolean(key) &&
                            (inner.truth || inner.other || Lowercase(key) == "y");
                   });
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
    is_wanted_.push_back(choice_(name, next_column_) != ColumnUse::kNone);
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
