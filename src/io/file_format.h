#pragma once

#include "io/byte_source.h"

namespace neural::io {

enum class FileFormat {
  kTable,   // For TableReader.
  kJson,    // JSON or JSON Lines.
  kArrays,  // NPY or NPZ, for OpenArrays.
};

// Goes by content, and takes no bytes. Throws Error for an empty file, and for Parquet, Excel,
// pickles and other binary formats, with what to do instead.
FileFormat DetectFormat(ByteSource& source);

}  // namespace neural::io
