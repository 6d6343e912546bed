#include "data/raw_rows.h"

#include <algorithm>
#include <utility>

#include "core/text.h"

namespace neural::data {

std::vector<uint8_t> RawRows::PixelsAs(size_t row, ImageShape shape) const {
  if (shape != images.image_shape()) return read_picture(files[row], shape);
  const std::span<const uint8_t> pixels = images.Pixels(row);
  return {pixels.begin(), pixels.end()};
}

std::string PlaceOfRow(const RawTable& table, size_t row) {
  return table.place ? table.place(row) : "row " + std::to_string(row + 1);
}

std::string NameOfColumn(const RawTable& table, size_t index) {
  const std::string& name = table.columns[index].name;
  return name.empty() ? std::to_string(index + 1) : Quoted(name);
}

void LeaveOutColumns(RawTable& table, std::span<const size_t> columns) {
  if (columns.empty()) return;
  const bool keeps_width = table.table_width == 0;
  const MatrixView<const float> values = table.rows.values();
  std::vector<float> kept;
  kept.reserve(values.rows() * values.columns());
  for (size_t row = 0; row < values.rows(); ++row) {
    for (size_t i = 0; i < values.columns(); ++i) {
      if (!std::ranges::binary_search(columns, i)) {
        kept.push_back(values(row, i));
      } else if (keeps_width) {
        kept.push_back(0);
      }
    }
  }
  table.rows.owned = std::move(kept);
  for (size_t i = columns.size(); i-- > 0 && !keeps_width;) {
    table.columns.erase(table.columns.begin() + static_cast<ptrdiff_t>(columns[i]));
  }
}

}  // namespace neural::data
