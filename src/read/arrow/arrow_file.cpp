#include "read/arrow/arrow_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "neural/core/error.h"
#include "read/bytes/unpacking.h"
#include "read/bytes/zip_archive.h"

namespace neural::io {
namespace {

ArrowFileOpener& TheArrowFileOpener() {
  static ArrowFileOpener opener;
  return opener;
}

std::string_view KindOfArrowFile(FileFormat format) {
  if (format == FileFormat::kParquet) return "a Parquet file";
  return format == FileFormat::kFeather ? "an Arrow (Feather) file" : "an Excel workbook";
}

}  // namespace

void SetArrowFileOpener(ArrowFileOpener opener) { TheArrowFileOpener() = std::move(opener); }

std::unique_ptr<TableSource> OpenArrowFile(ByteSource source, FileFormat format,
                                           const SourceOptions& options) {
  const std::string_view kind = KindOfArrowFile(format);
  if (const ArrowFileOpener& open = TheArrowFileOpener()) {
    source = std::move(source).WithRandomAccess(kind);
    if (BeginsAsZip(source)) CheckUnpackedSizeOfZip(source);
    return open(std::move(source), format, options);
  }
  throw Error(
      fmt::format("{} is {}, which a build without Python cannot read.", source.name(), kind),
      fmt::format("Save the {} as CSV, or use the neural command of the Python package. In a "
                  "checkout, run: pip install '.[formats]'",
                  format == FileFormat::kWorkbook ? "sheet" : "table"));
}

void CheckDecodedValues(const ByteSource& file, uint64_t values) {
  // Each counts as a float32, since columns of few distinct values pack very tightly.
  CheckUnpackedSize(file.name(), *file.stored_bytes(), std::min(values, UINT64_MAX / 4) * 4,
                    file.memory());
}

}  // namespace neural::io
