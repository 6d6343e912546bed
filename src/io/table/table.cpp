#include "io/table/table.h"

#include <fmt/format.h>

namespace neural::io {

std::string Table::Place(size_t row) const {
  return fmt::format("{}, {} {}", source, unit, lines[row]);
}

}  // namespace neural::io
