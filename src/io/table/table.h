#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/table/column.h"

namespace neural::io {

// What every format is turned into before anything asks what its columns mean: some rows of one
// file.
struct Table {
  std::string source;
  std::string_view unit = "line";  // What `lines` counts.
  std::vector<int64_t> lines;
  std::vector<Column> columns;  // One that was not asked for has no rows.
  bool has_names = true;        // If not, the columns are called 1, 2, 3 and so on.
  bool is_sparse = false;       // Whether a column may be absent merely because these rows lack it.
  std::vector<std::string> listed_classes;  // Where the file lists them apart from its rows.

  size_t rows() const { return lines.size(); }
  // As in "val.csv, line 12".
  std::string Place(size_t row) const;
};

}  // namespace neural::io
