#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "read/replies/answer_text.h"
#include "read/replies/reply_tokens.h"
#include "read/table/column.h"
#include "read/table/reply_columns.h"

namespace neural::io {

// Lays replies out as the cells of reply_columns.h. Not for several threads at once.
class ReplyCells {
 public:
  // Gives the column to add this row's cell to, or null if it is not wanted.
  using ColumnNamed = std::function<Column*(std::string_view name)>;

  ReplyCells(ReplyOptions options, ColumnNamed column);

  void Add(std::string_view name, const Reply& reply);

 private:
  Column* CellOf(std::string_view name, std::string_view ending, std::string_view key = {});
  void AddWord(std::string_view name, std::string_view ending, std::string_view word);
  void AddStatedConfidence(std::string_view name, const std::vector<JsonLeaf>& leaves);

  ReplyOptions options_;
  ColumnNamed column_;
  ReplyTokens tokens_;
  std::string name_;
  std::unordered_map<std::string, int> ranks_of_keys_;  // Judging names is slow.
};

}  // namespace neural::io
