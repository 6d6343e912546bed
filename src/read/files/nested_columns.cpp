#include "read/files/nested_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "neural/core/error.h"
#include "read/bytes/input_limits.h"
#include "read/json/json_path.h"
#include "read/table/column_names.h"

namespace neural::io {
namespace {

// Records may differ in how they nest a value, so the table may have some of these cells already.
void AddOrFillIn(Column column, Table& table) {
  const auto known = std::ranges::find(table.columns, column.name, &Column::name);
  if (known == table.columns.end()) {
    table.columns.push_back(std::move(column));
    return;
  }
  Column joined;
  joined.name = known->name;
  joined.type = known->type;
  joined.decimal_mark = known->decimal_mark;
  for (size_t row = 0; row < table.rows(); ++row) {
    joined.AddCellOf(row < known->rows() && !known->IsBlank(row) ? *known : column, row);
  }
  *known = std::move(joined);
}

bool HoldsUnspelledList(const Column& column) {
  for (size_t row = 0; row < column.rows() && column.has_lists(); ++row) {
    if (column.Code(row) < 0 && !column.Items(row).empty()) return true;
  }
  return false;
}

std::vector<Column> ItemsAsColumns(const Table& table, const Column& lists) {
  Dictionary keys;
  std::vector<Column> columns;
  for (size_t row = 0; row < lists.rows(); ++row) {
    const std::span<const double> items = lists.Items(row);
    const std::span<const int32_t> named = lists.Keys(row);
    for (size_t i = 0; i < items.size(); ++i) {
      const size_t index = keys.Intern(named.empty() ? std::to_string(i) : lists.words()[named[i]]);
      if (index == columns.size()) {
        // Each key costs a cell in every row.
        if (index >= kMostColumns || index * lists.rows() > 16 * lists.bytes() + kMebibyte) {
          throw Error(
              table.Place(lists, row) + ": the lists have too few keys in common to be columns.",
              "Leave the column out with --ignore.", "ignore");
        }
        columns.emplace_back().name = fmt::format("{}.{}", lists.name, keys.words().back());
      }
      columns[index].Resize(row);
      columns[index].AddNumber(items[i]);
    }
  }
  for (Column& column : columns) column.Resize(lists.rows());
  return columns;
}

}  // namespace

bool LeadsInto(std::string_view path, std::string_view name) {
  return !name.empty() && path.size() > name.size() + 1 && path[name.size()] == '.' &&
         NameKey(path.substr(0, name.size())) == NameKey(name);
}

void AddColumnsAtPaths(std::span<const std::string> paths, Table& table) {
  for (const std::string& path : paths) {
    const auto outer = std::ranges::find_if(table.columns, [&](const Column& column) {
      return LeadsInto(path, column.name) && column.rows() == table.rows();
    });
    if (outer == table.columns.end()) continue;
    Column column = ColumnAtPath(*outer, std::string_view(path).substr(outer->name.size() + 1));
    column.name = path;
    column.type = outer->type;
    // A path that leads nowhere is a missing column, and not one of missing values.
    const auto is_number = [](double number) { return !std::isnan(number); };
    if (column.words().empty() && std::ranges::none_of(column.numbers(), is_number)) {
      table.is_sparse = true;
    } else {
      AddOrFillIn(std::move(column), table);
    }
  }
}

void SpreadLists(const std::function<bool(const Column&)>& stays, Table& table) {
  for (size_t i = table.columns.size(); i-- > 0;) {
    if (!HoldsUnspelledList(table.columns[i]) || stays(table.columns[i])) continue;
    std::vector<Column> items = ItemsAsColumns(table, table.columns[i]);
    table.columns.erase(table.columns.begin() + static_cast<ptrdiff_t>(i));
    for (Column& column : items) AddOrFillIn(std::move(column), table);
  }
}

}  // namespace neural::io
