#include "read/json/replies_in_cells.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <utility>

#include "read/json/json_parser.h"
#include "read/replies/reply_cells.h"
#include "read/table/column_names.h"
#include "read/table/unreadable.h"

namespace neural::io {
namespace {

std::optional<simdjson::dom::object> ObjectIn(std::string_view cell, JsonParser& parser) {
  const auto value = cell.starts_with('{') ? parser.TryParse(cell) : std::nullopt;
  if (!value || !value->is_object()) return std::nullopt;
  // In a frame of a batch job's file, each reply lies in the server's response.
  const bool is_wrapped = (*value)["status_code"].is_number() && (*value)["body"].is_object();
  return is_wrapped ? simdjson::dom::object((*value)["body"]) : simdjson::dom::object(*value);
}

bool HasReplyInACell(const Column& column) {
  // Failures may come first, but they mostly repeat their text.
  constexpr size_t kMostTried = 100;
  const std::vector<std::string>& words = column.words();
  JsonParser parser;
  return std::ranges::any_of(std::span(words).first(std::min(words.size(), kMostTried)),
                             [&](const std::string& word) {
                               const auto object = ObjectIn(word, parser);
                               return object && AsReply(*object);
                             });
}

}  // namespace

std::vector<std::string> ReplyColumnsOf(const Table& table) {
  std::vector<std::string> names;
  for (const Column& column : table.columns) {
    if (column.name.ends_with(kOutcomeEnding))
      names.push_back(column.name.substr(0, column.name.size() - kOutcomeEnding.size()));
  }
  return names;
}

RepliesInCells::RepliesInCells(ReplyOptions options, std::optional<std::string> of_texts)
    : options_(std::move(options)), of_texts_(std::move(of_texts)) {}

void RepliesInCells::Search(std::span<const Table> tables) {
  for (const Table& table : tables) {
    for (const Column& column : table.columns) {
      if (std::ranges::count(names_, column.name) > 0) continue;
      const bool is_named = of_texts_ && NameKey(*of_texts_) == NameKey(column.name);
      const bool has_replies = HasReplyInACell(column);
      if (is_named && has_replies) of_texts_.reset();
      if (is_named || has_replies) names_.push_back(column.name);
    }
  }
}

void RepliesInCells::LayOut(std::span<Table> tables, ThreadPool& pool) const {
  if (names_.empty()) return;
  pool.ParallelFor(tables.size(), [&](size_t i) {
    for (const std::string& name : names_) {
      if (std::ranges::count(ReplyColumnsOf(tables[i]), name) == 0) LayOut(name, tables[i]);
    }
  });
}

void RepliesInCells::LayOut(const std::string& name, Table& table) const {
  const auto source = std::ranges::find(table.columns, name, &Column::name);
  if (source == table.columns.end() || source->rows() != table.rows()) return;
  RequireReadable(table, *source);
  const bool holds_texts = of_texts_ && NameKey(*of_texts_) == NameKey(name);
  const bool has_ids = std::ranges::count(table.columns, kBatchIdColumn, &Column::name) > 0;
  std::deque<Column> made;
  size_t row = 0;
  const auto column_named = [&](std::string_view wanted) -> Column* {
    constexpr size_t kMostMade = 32;
    auto found = std::ranges::find(made, wanted, &Column::name);
    if (found == made.end() && made.size() == kMostMade) return nullptr;
    Column& column = found == made.end() ? made.emplace_back() : *found;
    column.name = wanted;
    column.Resize(row);
    return &column;
  };
  ReplyCells cells(options_, column_named);
  JsonParser parser;
  for (; row < table.rows(); ++row) {
    const std::string text = source->Text(row);
    const auto object = holds_texts ? std::nullopt : ObjectIn(text, parser);
    std::optional<Reply> reply = object ? AsReply(*object) : std::nullopt;
    if (holds_texts && !text.empty()) reply = Reply{.text = text};
    cells.Add(name, reply.value_or(Reply{Reply::Ending::kFailed}));
    std::string_view id;
    if (!has_ids && object && (*object)[kBatchIdColumn].get(id) == simdjson::SUCCESS) {
      if (Column* ids = column_named(kBatchIdColumn)) ids->AddWord(id);
    }
  }
  if (made.empty()) return;
  for (Column& column : made) column.Resize(table.rows());
  table.is_sparse = true;  // No reply here may state a confidence.
  *source = std::move(made.front());
  std::move(made.begin() + 1, made.end(), std::back_inserter(table.columns));
}

}  // namespace neural::io
