#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "neural/core/predictions.h"
#include "read/arrays/npy_header.h"
#include "read/bytes/byte_source.h"

namespace neural::io {

// Streams the rows of one NumPy array, whatever its dtype, byte order and memory order. The first
// dimension counts the rows and all others make up one row.
class ArrayReader {
 public:
  // `source` holds an NPY file.
  explicit ArrayReader(ByteSource source, std::string key = {});

  const std::string& name() const { return source_.name(); }  // For messages.
  const std::string& key() const { return key_; }             // In its NPZ; empty for an NPY.

  // From a pipe or a packed file these are only claims: do not allocate by rows().
  const std::vector<size_t>& shape() const { return header_.shape; }
  size_t rows() const { return header_.rows; }
  size_t columns() const { return header_.columns; }
  size_t row_bytes() const { return columns() * header_.item_bytes; }
  size_t rows_read() const { return rows_read_; }

  NpyHeader::Kind kind() const { return header_.kind; }
  bool is_text() const;  // Times are text too.
  // Why it cannot be read: it holds objects, say, which are never unpickled. Reading throws this.
  const std::optional<Error>& refusal() const { return header_.refusal; }
  // The precision of floating-point values; kFloat64 for all others.
  ScoreType score_type() const;

  // Both replace `out` with the next `most_rows` rows, or all that are left, in row-major order,
  // and return the number of rows. They throw Error where the file is cut off.
  //
  // Booleans are 0 and 1. Throws Error for an array of text.
  size_t ReadNumbers(size_t most_rows, std::vector<double>& out);
  // Text as UTF-8, booleans as false and true, numbers as their CanonicalLabel, NaN as empty text.
  size_t ReadLabels(size_t most_rows, std::vector<std::string>& out);

 private:
  // Leaves the items of the next rows in bytes_, row-major and little-endian.
  size_t ReadItems(size_t most_rows);
  void GatherFortranRows(size_t count);
  [[noreturn]] void FailCutOff() const;

  ByteSource source_;
  std::string key_;
  NpyHeader header_;
  size_t rows_read_ = 0;
  std::string bytes_;
};

// The one array of an NPY file, or those of an NPZ file in their order. They may be read in turns.
std::vector<ArrayReader> OpenArrays(ByteSource source);

}  // namespace neural::io
