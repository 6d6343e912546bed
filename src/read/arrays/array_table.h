#pragma once

#include <memory>

#include "read/arrays/array_reader.h"
#include "read/table/table_source.h"

namespace neural::io {

// An NPY or NPZ file, with a column for each array.
std::unique_ptr<TableSource> OpenArrayTable(ByteSource arrays);

// Just these arrays, which have as many rows each, as columns of these names. A row of an array
// may have any shape.
std::unique_ptr<TableSource> OpenArrayTable(std::string name, std::vector<ArrayReader> arrays,
                                            std::vector<std::string> column_names);

}  // namespace neural::io
