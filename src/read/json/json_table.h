#pragma once

#include <memory>

#include "read/bytes/byte_source.h"
#include "read/table/table_source.h"

namespace neural::io {

// JSON and JSON Lines. `text` is as AsText gives it.
std::unique_ptr<TableSource> OpenJsonTable(ByteSource text, const SourceOptions& options);

}  // namespace neural::io
