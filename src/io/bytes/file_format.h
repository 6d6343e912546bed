#pragma once

#include <string_view>

#include "io/bytes/byte_source.h"

namespace neural::io {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";
inline constexpr std::string_view kSaveSheetAsCsv = "Save the sheet as CSV, and give that file.";

enum class FileFormat {
  kTable,   // For TableReader.
  kJson,    // JSON or JSON Lines.
  kArrays,  // NPY or NPZ, for OpenArrays.
};

// Goes by content, and takes no bytes. Throws Error for an empty file, and for Parquet,
// pickles and other binary formats, with what to do instead. OpenArrays tells Excel from NPZ.
FileFormat DetectFormat(ByteSource& source);

}  // namespace neural::io
