#pragma once

#include <memory>

#include "io/bytes/byte_source.h"
#include "io/table/table_source.h"

namespace neural::io {

// CSV, TSV and their relatives. `text` is as AsText gives it.
std::unique_ptr<TableSource> OpenCsvTable(ByteSource text, const SourceOptions& options = {});

}  // namespace neural::io
