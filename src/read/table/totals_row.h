#pragma once

#include <span>

#include "read/table/table.h"

namespace neural::io {

// Whether the last row of the last table sums up the rows above it, as a spreadsheet's does: it
// begins with a word such as Total and has only numbers after that, or its numbers are the sums of
// their columns. `tables` are the last rows of one file, with all their columns.
bool EndsWithTotals(std::span<const Table> tables);

}  // namespace neural::io
