#include "read/table/table_source.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/table/column_names.h"

namespace neural::io {

size_t ColumnLength(std::span<const NamedArray> arrays, std::string_view source) {
  const NamedArray* first = nullptr;
  size_t longest = 0;
  for (const NamedArray& array : arrays) {
    longest = std::max(longest, array.length);
    const NameHints hints = NameHints::Of(array.name);
    const bool is_column = (hints.any() && !hints.other) || array.name.starts_with("arr_");
    if (!is_column || NamesClassList(array.name)) continue;
    if (first == nullptr) first = &array;
    if (array.length == first->length) continue;
    throw Error(fmt::format("{}: {} has {} rows, but {} has {}.", source, Quoted(first->name),
                            WithCommas(static_cast<int64_t>(first->length)), Quoted(array.name),
                            WithCommas(static_cast<int64_t>(array.length))),
                "Save the labels and the scores of the same rows.");
  }
  return first == nullptr ? longest : first->length;
}

}  // namespace neural::io
