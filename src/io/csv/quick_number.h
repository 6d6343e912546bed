#pragma once

#include <fast_float/fast_float.h>

#include <cmath>
#include <cstddef>

#include "io/table/cell.h"

namespace neural::io {

// Reads a plain number at `from` and returns where it ends. Returns null for whatever ParseNumber
// or CanonicalLabel might read in another way: the caller then treats the cell as text.
inline const char* ParseQuickNumber(const char* from, const char* end, char decimal,
                                    double& value) {
  const char* digits = from + (*from == '-' ? 1 : 0);
  if (!IsDigit(digits[0]) || (digits[0] == '0' && IsDigit(digits[1]))) return nullptr;
  const fast_float::parse_options options(fast_float::chars_format::general, decimal);
  const char* after = fast_float::from_chars_advanced(from, end, value, options).ptr;
  // Beyond 2^53, neighbouring labels would become one.
  return std::abs(value) < 0x1p53 ? after : nullptr;
}

}  // namespace neural::io
