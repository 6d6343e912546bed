#include "model/columns/column_kind.h"

#include <fmt/format.h>

#include "core/text.h"

namespace neural::data {

void ColumnKind::ReadNumbers(MatrixView<const double> /*numbers*/, MatrixView<float> values) const {
  for (size_t row = 0; row < values.rows(); ++row) values(row, 0) = kRefusedValue;
}

Error ColumnKind::WhyRefused(double number) const {
  return Error(fmt::format("{} is a number, and the model takes a {} here.", number, name()));
}

float ColumnKind::ReadWord(std::string_view text) const {
  throw Error(fmt::format("{} is no value of a {} column.", Quoted(text), name()),
              form() == CellForm::kStrings ? "Make the rows with Encoder::Read." : "");
}

void ColumnKind::Export(const std::string& column_name, ExportedColumns& /*out*/) const {
  throw Error(
      fmt::format("ONNX cannot hold this model: {} is of the kind \"{}\".",
                  column_name.empty() ? "its input" : "its column " + Quoted(column_name), name()),
      "Use the model file, with neural predict, from Python or from C++.");
}

}  // namespace neural::data
