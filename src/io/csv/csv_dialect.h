#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "io/bytes/byte_source.h"
#include "io/table/cell.h"

namespace neural::io {

// How one table is written.
struct CsvDialect {
  char separator = ',';
  DecimalMark decimal_mark = DecimalMark::kUnknown;
  std::vector<std::string> columns;  // 1, 2, 3 and so on where there is no header.
  std::string header;                // As the file has it; empty where there is none.
  int64_t first_line = 1;            // The line after the titles and the header.
};

// Looks at the first rows of `text` (see AsText), and takes the titles and the header off it.
CsvDialect ReadCsvDialect(ByteSource& text);

}  // namespace neural::io
