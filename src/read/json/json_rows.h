#pragma once

#include <simdjson.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "read/json/json_parser.h"
#include "read/replies/reply_cells.h"
#include "read/table/score_list.h"
#include "read/table/table.h"
#include "read/table/table_source.h"

namespace neural::io {

// Lays JSON values out as the rows of a table. An object inside a row becomes columns named
// "outer.inner", unless it holds scores by class or is a language model's reply.
class JsonRows {
 public:
  // Empties `table`, whose source and unit are set.
  JsonRows(Table& table, const ColumnChoice& choice, const std::optional<ReplyOptions>& replies);
  JsonRows(const JsonRows&) = delete;
  JsonRows& operator=(const JsonRows&) = delete;

  void BeginRow(int64_t line);
  void AddField(std::string_view name, simdjson::dom::element value);

  // An object's members by their names, an array's by position, or a single value.
  void AddRow(simdjson::dom::element value, int64_t line);

  // Fills in what the last rows lack.
  void Finish();

 private:
  Column* NextCellOf(std::string_view name);
  bool AddIfReply(std::string_view name, simdjson::dom::element value);
  bool HoldsOtherThings(std::string_view name, simdjson::dom::element value);
  bool CollectScores(simdjson::dom::element value);
  bool CollectEntry(simdjson::dom::object entry);
  void CheckDensity() const;
  [[noreturn]] void Fail(std::string_view cause) const;

  Table& table_;
  const ColumnChoice& choice_;
  std::optional<ReplyCells> replies_;
  Dictionary names_;
  std::vector<bool> is_wanted_;
  size_t next_column_ = 0;  // Records mostly repeat the order of their keys.
  size_t values_ = 0;
  ScoreListParser lists_;
  std::vector<double> items_;
  std::vector<std::string> keys_;
  std::vector<int32_t> key_codes_;
  std::map<std::string, std::pair<std::vector<std::string>, bool>> judged_objects_;
};

// If `document` is a whole table (an object of columns, or of rows), fills `table` and returns
// true.
bool AddJsonDocument(simdjson::dom::element document, Table& table, const ColumnChoice& choice,
                     const std::optional<ReplyOptions>& replies);

}  // namespace neural::io
