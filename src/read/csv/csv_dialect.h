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
  bool has_header = false;
  bool keeps_empty_rows = false;  // As in SourceOptions.
  // As the file has it, to know it again where files were joined. Empty if a row could be the same.
  std::string header;
  int64_t first_line = 1;  // The line after the titles and the header.
};

// Looks at the first rows of `text` (see AsText), and takes the titles and the header off it.
CsvDialect ReadCsvDialect(ByteSource& text, const SourceOptions& options);

}  // namespace neural::io
