#include "read/files/open_table.h"

#include <utility>

#include "read/arrays/array_table.h"
#include "read/arrow/arrow_file.h"
#include "read/bytes/encoding.h"
#include "read/bytes/file_format.h"
#include "read/csv/csv_table.h"
#include "read/json/json_table.h"

namespace neural::io {

std::unique_ptr<TableSource> OpenTable(ByteSource source, const SourceOptions& options) {
  const FileFormat format = DetectFormat(source, options.encoding);
  switch (format) {
    case FileFormat::kTable:
      return OpenCsvTable(AsText(std::move(source), options.encoding), options);
    case FileFormat::kJson:
      return OpenJsonTable(AsText(std::move(source), options.encoding), options);
    case FileFormat::kArrays:
      return OpenArrayTable(std::move(source));
    default:
      return OpenArrowFile(std::move(source), format, options);
  }
}

}  // namespace neural::io
