#include "io/arrow/arrow_file.h"

#include <fmt/format.h>

#include <string_view>
#include <utility>

#include "neural/core/error.h"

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

std::unique_ptr<TableSource> OpenArrowFile(ByteSource source, FileFormat format) {
  const std::string_view kind = KindOfArrowFile(format);
  if (const ArrowFileOpener& open = TheArrowFileOpener()) {
    return open(std::move(source).WithRandomAccess(kind), format);
  }
  throw Error(
      fmt::format("{} is {}, which a build without Python cannot read.", source.name(), kind),
      fmt::format("Save the {} as CSV, or use the neural command that comes with: "
                  "pip install 'neural-eval[formats]'",
                  format == FileFormat::kWorkbook ? "sheet" : "table"));
}

}  // namespace neural::io
