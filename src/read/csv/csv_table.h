#pragma once

#include <memory>

#include "read/bytes/byte_source.h"
#include "read/table/table_source.h"

namespace neural::io {

// CSV, TSV and their relatives. `text` is as AsText gives it.
std::unique_ptr<TableSource> OpenCsvTable(ByteSource text, const SourceOptions& options = {});

}  // namespace neural::io
