#include "io/layout/chunk.h"

#include <algorithm>

namespace neural::io {

const Column* ColumnRef::FindIn(const Chunk& chunk) const {
  const std::vector<Column>& columns = TableIn(chunk).columns;
  if (position_ >= columns.size() || columns[position_].name != name_) {
    auto found = std::ranges::find(columns, name_, &Column::name);
    if (found == columns.end()) {
      found = std::ranges::find(columns, Lowercase(name_),
                                [](const Column& column) { return Lowercase(column.name); });
    }
    if (found == columns.end()) return nullptr;
    position_ = found - columns.begin();
  }
  return columns[position_].rows() == chunk.rows() ? &columns[position_] : nullptr;
}

}  // namespace neural::io
