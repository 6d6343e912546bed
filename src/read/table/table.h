#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "read/table/column.h"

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
  char separator = ',';                     // Between the cells of a text.
  int64_t skipped_rows = 0;                 // Left out by the source.

  size_t rows() const { return lines.size(); }
  std::vector<std::string> Names() const;

  // As in "val.csv, line 12", and "val.csv, line 12, column p_dog".
  std::string Place(size_t row) const;
  std::string Place(const Column& column, size_t row) const;

  // Adds those rows of `from`, matching columns by name. A negative number adds a blank row.
  void AddRowsOf(const Table& from, std::span<const int64_t> chosen);
  // Drops all rows, and keeps the columns and their memory.
  void Clear();
};

}  // namespace neural::io
