#pragma once

#include <string_view>

#include "read/table/column.h"

namespace neural::io {

// For each cell of `nested`, what `path` leads to within it: "label", "0.decision", or "*.0" for
// the first value of each item of a list. A cell is JSON text or a list of numbers, and gives a
// missing value where the path leads nowhere.
Column ColumnAtPath(const Column& nested, std::string_view path);

}  // namespace neural::io
