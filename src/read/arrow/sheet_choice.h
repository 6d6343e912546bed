#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace neural::io {

struct SheetOutline {
  std::string name;
  bool is_hidden = false;
  size_t rows = 0;
  size_t columns = 0;
};

// The sheet that is `wanted`, by its name or its position from 1, or else the only one that holds a
// table: hidden and empty sheets are skipped, and so are notes in one row or column. Throws
// Error, naming the sheets, where that leaves several.
const SheetOutline& ChooseSheet(std::span<const SheetOutline> sheets,
                                const std::optional<std::string>& wanted, std::string_view source);

}  // namespace neural::io
