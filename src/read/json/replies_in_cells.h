#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "neural/core/thread_pool.h"
#include "read/table/reply_columns.h"
#include "read/table/table.h"

namespace neural::io {

// Lays out the replies that a table holds as JSON text, as a CSV file or a data frame may.
class RepliesInCells {
 public:
  // The column `of_texts`, if any, may hold just what the model wrote.
  RepliesInCells(ReplyOptions options, std::optional<std::string> of_texts);

  // Finds further columns of replies, which then count as such in all later tables.
  void Search(std::span<const Table> tables);

  void LayOut(std::span<Table> tables, ThreadPool& pool) const;

 private:
  void LayOut(const std::string& name, Table& table) const;

  ReplyOptions options_;
  std::optional<std::string> of_texts_;
  std::vector<std::string> names_;
};

// The names of the columns of answers, in a table whose replies are laid out.
std::vector<std::string> ReplyColumnsOf(const Table& table);

}  // namespace neural::io
