#pragma once

#include <memory>

#include "read/bytes/byte_source.h"
#include "read/table/table_source.h"

namespace neural::io {

// A file of any format, which is told by its content.
std::unique_ptr<TableSource> OpenTable(ByteSource source, const SourceOptions& options = {});

}  // namespace neural::io
