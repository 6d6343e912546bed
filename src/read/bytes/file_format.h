#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "read/bytes/byte_source.h"

namespace neural::io {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

enum class FileFormat {
  kTable,   // CSV and its relatives.
  kJson,    // JSON or JSON Lines.
  kArrays,  // NPY or NPZ.
  kParquet,
  kFeather,   // Arrow's own files and streams.
  kWorkbook,  // Excel's and OpenDocument's.
};

// Goes by content, and takes no bytes. Throws Error for an empty file, and for pickles, ARFF and
// other formats that are not read, with what to do instead. `encoding` is as for AsText.
FileFormat DetectFormat(ByteSource& source,
                        const std::optional<std::string>& encoding = std::nullopt);

}  // namespace neural::io
