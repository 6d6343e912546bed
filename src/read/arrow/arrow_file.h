#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "read/bytes/byte_source.h"
#include "read/bytes/file_format.h"
#include "read/table/table_source.h"

// Parquet, Feather and Excel files are decoded by Python's libraries, where there is a Python.
namespace neural::io {

// Gets a source that has bytes_left().
using ArrowFileOpener =
    std::function<std::unique_ptr<TableSource>(ByteSource, FileFormat, const SourceOptions&)>;

// For the whole process. Call it once, before anything is read.
void SetArrowFileOpener(ArrowFileOpener opener);

// Without an opener, throws an Error that says how to get the command that has one.
std::unique_ptr<TableSource> OpenArrowFile(ByteSource source, FileFormat format,
                                           const SourceOptions& options);

// For the opener. Throws Error where the file's values unpack to more than the limits allow.
void CheckDecodedValues(const ByteSource& file, uint64_t values);

}  // namespace neural::io
