#include "read/table/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"

namespace neural::io {

std::vector<std::string> Table::Names() const {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Column& column : columns) names.push_back(column.name);
  return names;
}

std::string Table::Place(size_t row) const {
  return fmt::format("{}, {} {}", source, unit, lines[row]);
}

std::string Table::Place(const Column& column, size_t row) const {
  if (!has_names && columns.size() == 1) return Place(row);
  return fmt::format("{}, column {}", Place(row), Printable(column.name));
}

void Table::AddRowsOf(const Table& from, std::span<const int64_t> chosen) {
  source = from.source;
  unit = from.unit;
  has_names = from.has_names;
  is_sparse = from.is_sparse;
  listed_classes = from.listed_classes;
  separator = from.separator;
  for (size_t i = 0; i < from.columns.size(); ++i) {
    const Column& cells = from.columns[i];
    auto target = i < columns.size() && columns[i].name == cells.name
                      ? columns.begin() + static_cast<ptrdiff_t>(i)
                      : std::ranges::find(columns, cells.name, &Column::name);
    // A name that comes twice has had these rows already.
    if (target == columns.end() || target->rows() > rows()) {
      target = columns.emplace(columns.end());
      target->name = cells.name;
      target->type = cells.type;
      target->decimal_mark = cells.decimal_mark;
      target->shape = cells.shape;
      target->holds_integers = cells.holds_integers;
    }
    if (cells.rows() < from.rows()) continue;
    target->Resize(rows());
    for (const int64_t row : chosen) {
      row < 0 ? target->AddNumber(kNoNumber) : target->AddCellOf(cells, row);
    }
  }
  for (const int64_t row : chosen) lines.push_back(row < 0 ? 0 : from.lines[row]);
  for (Column& column : columns) {
    if (column.rows() > 0) column.Resize(rows());
  }
}

void Table::Clear() {
  lines.clear();
  skipped_rows = 0;
  for (Column& column : columns) column.Clear();
}

}  // namespace neural::io
