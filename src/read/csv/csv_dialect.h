#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "read/bytes/byte_source.h"
#include "read/table/table_source.h"

namespace neural::io {

// How one table is written.
struct CsvDialect {
  char separator = ',';
  // The likelier one, which is the quicker to read. DecimalMarks has the last word.
  DecimalMark decimal_mark = DecimalMark::kPoint;
  std::vector<std::string> columns;  // 1, 2, 3 and so on where there is no header.
  std::string header;                // As the file has it; empty where there is none.
  int64_t first_line = 1;            // The line after the titles and the header.
  bool has_other_encoding = false;   // Some text is not UTF-8.
};

// Looks at the first rows of `text` (see AsText), and takes the titles and the header off it.
CsvDialect ReadCsvDialect(ByteSource& text, const SourceOptions& options);

}  // namespace neural::io
