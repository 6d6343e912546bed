// A table of any format, as values and as text, with paths into its nested values.

#include <utility>

#include "entry.h"
#include "read/files/nested_columns.h"
#include "read/files/open_table.h"

void neural::fuzz::Parse(std::string_view bytes) {
  ThreadPool pool(1);
  const auto source = io::OpenTable(io::ByteSource::OfBytes(bytes), {.skips_totals = true});
  const io::ColumnChoice choice = [](std::string_view /*name*/, size_t position) {
    return position % 2 == 0 ? io::ColumnUse::kValues : io::ColumnUse::kText;
  };
  int64_t line = 0;
  for (std::span<io::Table> tables; !(tables = source->Next(pool, choice)).empty();) {
    for (io::Table& table : tables) {
      const std::string outer = table.columns.size() < 2 ? "" : table.columns[1].name;
      io::AddColumnsAtPaths(std::vector{outer + ".0", outer + ".*.label", outer + ".label"}, table);
      for (const io::Column& column : table.columns) Require(column.rows() == table.rows());
      for (const int64_t next : table.lines) Require(std::exchange(line, next) <= next);
    }
  }
}
