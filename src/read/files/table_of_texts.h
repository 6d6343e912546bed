#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "neural/core/progress.h"
#include "neural/core/text_column.h"
#include "neural/core/thread_pool.h"
#include "neural/io/input_options.h"
#include "read/table/reply_columns.h"

namespace neural::io {

// A whole table of any format, with each cell as it is spelled.
struct TableOfTexts {
  std::string source;
  std::vector<std::string> names;
  std::vector<TextColumn> columns;  // One for each name. Those that were not wanted have no rows.
  std::vector<int64_t> lines;
  std::string_view unit;

  // The wanted column that FindName finds, or null.
  const TextColumn* Find(std::string_view name) const;
  // The same, or an Error that lists the columns and ends in `remedy`.
  const TextColumn& Require(std::string_view name, const std::string& remedy) const;
  std::string Place(size_t row) const;
};

// Reads the columns that are `wanted`, or all if none is named.
TableOfTexts ReadTableOfTexts(const std::string& path, const InputOptions& reading,
                              std::span<const std::string> wanted, ThreadPool& pool,
                              const Progress& progress, std::optional<ReplyOptions> replies = {});

}  // namespace neural::io
