#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "neural/core/error.h"
#include "read/bytes/byte_source.h"

namespace neural::io {

// What the start of an NPY file says of its array (versions 1 to 3 of NumPy's format).
struct NpyHeader {
  // In the order of their letters in a dtype: b, i, u, f, S, U and M.
  enum class Kind { kBool, kSigned, kUnsigned, kFloat, kBytes, kUnicode, kTime };

  Kind kind = Kind::kFloat;
  size_t item_bytes = 0;
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<size_t> shape;
  size_t rows = 1;     // The first dimension.
  size_t columns = 1;  // The product of the others.
  // Of times: a tick is `seconds` / `per_second` seconds.
  int64_t seconds = 1;
  int64_t per_second = 1;
  // Why the items cannot be read, if they are objects, records or complex numbers.
  std::optional<Error> refusal;
};

// Takes the header off `source`. Throws Error for a damaged one, and for a shape beyond the limits
// or beyond what the source holds.
NpyHeader ReadNpyHeader(ByteSource& source);

}  // namespace neural::io
