#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "read/table/table.h"

namespace neural::io {

// Whether `path` leads into the column of this name, as "meta.label" leads into "meta".
bool LeadsInto(std::string_view path, std::string_view name);

// Adds a column for each of the paths that leads into one of the table's, which must have been
// read as text.
void AddColumnsAtPaths(std::span<const std::string> paths, Table& table);

// Gives each item of a list of numbers a column of its own: "size.0", or by its key "size.width".
// Lists that a file spells as text stay text, and so do those of columns that `stays`.
void SpreadLists(const std::function<bool(const Column&)>& stays, Table& table);

}  // namespace neural::io
