#include "neural/io/text_value.h"

#include <limits>

#include "io/cell.h"

namespace neural::io {

float ValueOfCell(const data::InputColumn& column, std::string_view cell) {
  const float value = column.ValueOf(cell);
  const bool missing = value == data::InputColumn::kOtherText && IsMissing(cell);
  return missing ? std::numeric_limits<float>::quiet_NaN() : value;
}

}  // namespace neural::io
