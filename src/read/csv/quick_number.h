#pragma once

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "read/table/column.h"

namespace neural::io {

struct ParsedNumber {
  double value = 0;
  const char* after = nullptr;  // Null where there is no such number.
  uint8_t decimals = 0;         // As Column::AddNumber takes them.
};

// Reads a plain number at `from`. It leaves out whatever ParseNumber or CanonicalLabel might read
// in another way, and codes such as 12E3: the caller then treats the cell as text.
inline ParsedNumber ParseQuickNumber(const char* from, const char* end, char decimal) {
  const char* digits = from + (*from == '-' ? 1 : 0);
  if (!IsDigit(digits[0]) || (digits[0] == '0' && IsDigit(digits[1]))) return {};
  const fast_float::parse_options options(fast_float::chars_format::general, decimal);
  double value = 0;
  const char* after = fast_float::from_chars_advanced(from, end, value, options).ptr;
  // Beyond 2^53, neighbouring labels would become one.
  if (!(std::abs(value) < 0x1p53)) return {};
  const char* mark = std::find_if_not(digits, after, IsDigit);
  if (mark == after) return {value, after};
  if (*mark != decimal && mark[1] != '-') return {};
  // An exponent has at most a sign and three digits.
  const bool has_exponent =
      std::any_of(std::max(mark, after - std::min<ptrdiff_t>(5, after - mark)), after,
                  [](char letter) { return letter > '9'; });
  const ptrdiff_t decimals = after - mark - 1;
  const bool is_plain = !has_exponent && decimals < Column::kOtherSpelling;
  return {value, after, is_plain ? static_cast<uint8_t>(decimals) : Column::kOtherSpelling};
}

}  // namespace neural::io
