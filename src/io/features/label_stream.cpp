#include "io/features/label_stream.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "io/bytes/file_format.h"
#include "io/csv/table_reader.h"
#include "io/features/names.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

bool NextOneHotLabel(ArrayReader& array, std::string& label) {
  std::vector<double> row;
  if (array.ReadNumbers(1, row) == 0) return false;
  const auto one = std::ranges::find(row, 1.0);
  if (one == row.end() || std::cmp_not_equal(std::ranges::count(row, 0.0), row.size() - 1)) {
    throw Error(
        fmt::format("{}, row {}: the label is not one-hot.", array.name(), array.rows_read()),
        "Give each row a single 1 among 0s, or one label a row.");
  }
  label = std::to_string(one - row.begin());
  return true;
}

size_t ChooseLabelSource(const std::vector<std::string>& names,
                         const std::optional<std::string>& given, const std::string& source) {
  if (given) return RequireName(names, *given, source, "--label");
  if (names.size() == 1) return 0;
  if (names.size() == 2 && names.front().empty()) return 1;  // Beside an index column.
  return GuessLabelColumn(names, source);
}

}  // namespace

LabelStream LabelsOfArray(ArrayReader array) {
  const auto shared = std::make_shared<ArrayReader>(std::move(array));
  return {shared->name(), [shared, one = std::vector<std::string>()](std::string& label) mutable {
            if (shared->columns() != 1) return NextOneHotLabel(*shared, label);
            if (shared->ReadLabels(1, one) == 0) return false;
            label = one.front();
            return true;
          }};
}

LabelStream OpenLabelFile(const std::string& path, const std::optional<std::string>& column) {
  ByteSource bytes = ByteSource::Open(path);
  const std::string name = bytes.name();
  const FileFormat format = DetectFormat(bytes);
  if (format == FileFormat::kJson) {
    throw Error(name + ": these labels cannot be JSON.", "Save them as CSV or as a NumPy array.");
  }
  if (format == FileFormat::kArrays) {
    std::vector<ArrayReader> arrays = OpenArrays(std::move(bytes));
    return LabelsOfArray(std::move(arrays[ChooseLabelSource(ArrayKeys(arrays), column, name)]));
  }
  const auto table = std::make_shared<TableReader>(std::move(bytes));
  const size_t index = ChooseLabelSource(table->columns(), column, name);
  return {name, [table, index](std::string& label) {
            if (!table->Next()) return false;
            label = CanonicalLabel(table->cells()[index], table->decimal_mark());
            return true;
          }};
}

}  // namespace neural::io
