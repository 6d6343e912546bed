#pragma once

#include <memory>

#include "io/bytes/byte_source.h"
#include "io/table/table_source.h"

namespace neural::io {

// A file of any format, which is told by its content.
std::unique_ptr<TableSource> OpenTable(ByteSource source, const SourceOptions& options = {});

}  // namespace neural::io
