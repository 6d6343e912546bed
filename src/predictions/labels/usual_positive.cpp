#include "predictions/labels/usual_positive.h"

#include "predictions/labels/class_table.h"
#include "read/table/cell.h"

namespace neural::io {

std::optional<std::string> UsualPositive(std::span<const std::string> classes) {
  std::optional<std::string> positive;
  std::optional<std::string> negative;
  for (const std::string& name : classes) {
    const std::optional<bool> boolean = name == "-1" ? false : ParseBoolean(name);
    std::optional<std::string>& side = boolean.value_or(false) ? positive : negative;
    if (!boolean || side) return std::nullopt;
    side = name;
  }
  if (positive) return positive;
  return negative && *negative != "-1" ? OppositeOf(*negative) : "1";
}

}  // namespace neural::io
