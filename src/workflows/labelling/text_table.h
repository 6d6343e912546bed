#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "neural/core/progress.h"
#include "neural/core/text_column.h"
#include "neural/core/thread_pool.h"
#include "neural/io/input_options.h"

namespace neural::workflows {

// A whole table of any format, with each cell as it is spelled.
struct TableOfTexts {
  std::string source;
  std::vector<std::string> names;   // Of all columns.
  std::vector<TextColumn> columns;  // Those that were wanted.
  std::vector<int64_t> lines;
  std::string_view unit;

  // The column of this name, in any letter case, or null.
  TextColumn* Find(std::string_view name);
  // The same, or an Error that lists the columns and ends in `remedy`.
  TextColumn& Require(std::string_view name, const std::string& remedy);
  std::string Place(size_t row) const;
};

TableOfTexts ReadTableOfTexts(const std::string& path, const io::InputOptions& reading,
                              const std::function<bool(std::string_view name)>& is_wanted,
                              ThreadPool& pool, const Progress& progress);

}  // namespace neural::workflows
