#pragma once

#include <string_view>

#include "neural/data/encoder.h"

namespace neural::io {

// What `neural predict` puts in a raw row for a cell of a text column: column.ValueOf(cell), but
// NaN for a cell that is no category and spells a missing value, such as "" or "NA".
float ValueOfCell(const data::InputColumn& column, std::string_view cell);

}  // namespace neural::io
