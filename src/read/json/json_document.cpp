// The ways in which one JSON object holds a whole table.

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/json/json_rows.h"
#include "read/table/column_names.h"

namespace neural::io {
namespace {

using simdjson::dom::element;

// Walks the values of an array or an object.
class JsonCursor {
 public:
  JsonCursor(std::string_view name, element container)
      : name_(name), keyed_(container.is_object()) {
    // simdjson's own size() stops counting at 2^24.
    if (keyed_) {
      const simdjson::dom::object object = container.get_object().value_unsafe();
      member_ = object.begin();
      for (auto at = member_; at != object.end(); ++at) ++length_;
    } else {
      const simdjson::dom::array array = container.get_array().value_unsafe();
      item_ = array.begin();
      for (auto at = item_; at != array.end(); ++at) ++length_;
    }
  }

  std::string_view name() const { return name_; }
  size_t length() const { return length_; }
  std::string_view key() const { return keyed_ ? member_.key() : ""; }
  element value() const { return keyed_ ? member_.value() : *item_; }

  element Take() {
    const element taken = value();
    keyed_ ? static_cast<void>(++member_) : static_cast<void>(++item_);
    return taken;
  }

 private:
  std::string_view name_;
  bool keyed_;
  size_t length_ = 0;
  simdjson::dom::object::iterator member_;
  simdjson::dom::array::iterator item_;
};

bool NamesARole(std::string_view name) {
  const NameHints hints = NameHints::Of(name);
  return hints.any() && !hints.other && !NamesClassList(name);
}

// Whether a value is an object with a key such as "label" or "score".
bool IsJsonRecord(element value) {
  simdjson::dom::object object;
  if (value.get(object) != simdjson::SUCCESS) return false;
  size_t roles = 0;
  for (const auto member : object) roles += NamesARole(member.key) ? 1 : 0;
  return roles > 0 || AsReply(object);
}

// Whether it is a reply, or a record with a label beside one.
bool HoldsOneReply(simdjson::dom::object record) {
  size_t replies = 0;
  for (const auto member : record) {
    if (member.value.is_object() && AsReply(simdjson::dom::object(member.value))) ++replies;
  }
  return replies == 1 || AsReply(record);
}

void AddEachAsRow(JsonCursor records, JsonRows& rows) {
  for (size_t row = 1; row <= records.length(); ++row) {
    rows.AddRow(records.Take(), static_cast<int64_t>(row));
  }
}

// pandas' orient="split": {"columns": [...], "index": [...], "data": [[...], ...]}.
void AddSplitRows(JsonCursor names, JsonCursor data, const Table& table, JsonRows& rows) {
  std::vector<std::string> columns(names.length());
  for (std::string& name : columns) name = JsonScalarText(names.Take());
  for (size_t row = 0; row < data.length(); ++row) {
    rows.BeginRow(static_cast<int64_t>(row) + 1);
    const element record = data.Take();
    if (!record.is_array() || record.get_array().value_unsafe().size() != columns.size()) {
      throw Error(fmt::format("{}: the row does not have the {} cells that \"columns\" names.",
                              table.Place(row), columns.size()));
    }
    JsonCursor cells({}, record);
    for (const std::string& name : columns) rows.AddField(name, cells.Take());
  }
}

// {"label": [...], "score": [...]}, or as pandas writes by default, {"label": {"0": ...}, ...}.
void AddColumns(std::vector<JsonCursor> members, Table& table, JsonRows& rows) {
  std::vector<NamedArray> lengths;
  lengths.reserve(members.size());
  for (const JsonCursor& member : members) {
    lengths.push_back({std::string(member.name()), member.length()});
  }
  const size_t length = ColumnLength(lengths, table.source);
  for (JsonCursor member : members) {
    if (!NamesClassList(member.name()) || member.length() == length) continue;
    table.listed_classes.resize(member.length());
    for (std::string& name : table.listed_classes) name = JsonScalarText(member.Take());
  }
  std::erase_if(members, [length](const JsonCursor& member) { return member.length() != length; });
  for (size_t row = 0; row < length; ++row) {
    rows.BeginRow(static_cast<int64_t>(row) + 1);
    std::string_view key;
    for (JsonCursor& member : members) {
      if (key.empty()) key = member.key();
      if (!member.key().empty() && member.key() != key) {
        throw Error(
            fmt::format("{}: column {} has the key {} where another has {}.", table.Place(row),
                        Quoted(member.name()), Quoted(member.key()), Quoted(key)),
            "Write every column's rows in the same order.");
      }
      rows.AddField(member.name(), member.Take());
    }
  }
}

}  // namespace

bool AddJsonDocument(element document, Table& table, const ColumnChoice& choice,
                     const std::optional<ReplyOptions>& replies) {
  if (!document.is_object()) return false;
  if (replies && HoldsOneReply(simdjson::dom::object(document))) return false;
  std::vector<JsonCursor> members;
  bool has_scalar_role = false;
  for (const auto [name, value] : simdjson::dom::object(document)) {
    if (value.is_array() || value.is_object()) {
      members.emplace_back(name, value);
    } else {
      has_scalar_role = has_scalar_role || NamesARole(name);
    }
  }
  const auto roles = std::ranges::count_if(members, NamesARole, &JsonCursor::name);
  const auto names = std::ranges::find(members, "columns", &JsonCursor::name);
  const auto data = std::ranges::find(members, "data", &JsonCursor::name);
  const auto holds_records = [](const JsonCursor& member) {
    return member.length() > 0 && member.key().empty() && IsJsonRecord(member.value());
  };
  const auto wrapped = std::ranges::find_if(members, holds_records);

  JsonRows rows(table, choice, replies);
  if (names != members.end() && data != members.end()) {
    AddSplitRows(*names, *data, table, rows);
  } else if (roles < 2 && wrapped != members.end() && !(has_scalar_role && roles == 1)) {
    if (std::ranges::count_if(members, holds_records) > 1) {
      throw Error(fmt::format("{} holds several lists of records.", table.source),
                  "Save the one to evaluate as a file of its own.");
    }
    AddEachAsRow(*wrapped, rows);
  } else if (members.empty() || (has_scalar_role && roles < 2)) {
    return false;
  } else if (roles == 0 && IsJsonRecord(JsonCursor({}, document).value())) {
    AddEachAsRow({{}, document}, rows);  // pandas' orient="index".
  } else {
    AddColumns(std::move(members), table, rows);
  }
  rows.Finish();
  return true;
}

}  // namespace neural::io
