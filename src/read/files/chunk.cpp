#include "read/files/chunk.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/table/column_names.h"
#include "read/table/unreadable.h"

namespace neural::io {

const Column* ColumnRef::FindIn(const Chunk& chunk) const {
  const std::vector<Column>& columns = TableIn(chunk).columns;
  if (position_ >= columns.size() || columns[position_].name != name_) {
    auto found = std::ranges::find(columns, name_, &Column::name);
    if (found == columns.end()) {
      found = std::ranges::find(columns, NameKey(name_),
                                [](const Column& column) { return NameKey(column.name); });
    }
    if (found == columns.end()) return nullptr;
    position_ = found - columns.begin();
  }
  return columns[position_].rows() == chunk.rows() ? &columns[position_] : nullptr;
}

const Column& ColumnRef::In(const Chunk& chunk, Column& blank) const {
  const Table& table = TableIn(chunk);
  if (const Column* column = FindIn(chunk)) {
    RequireReadable(table, *column);
    return *column;
  }
  if (!table.is_sparse) {
    throw Error(fmt::format("{} has no column {}.", table.source, Quoted(name_)),
                "Files that are read together need the same columns.");
  }
  blank.name = name_;
  blank.Resize(chunk.rows());
  return blank;
}

}  // namespace neural::io
