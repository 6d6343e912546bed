#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes/byte_source.h"
#include "io/table/cell.h"

namespace neural::io {

// Streams the rows of a CSV, TSV or similar file, in memory that does not grow. It finds the
// encoding, separator and header itself, and passes over titles and empty rows. Cells come as
// UTF-8, without their quotes, the spaces around them and the guard of core/csv_cell.h.
class TableReader {
 public:
  // Throws Error for a file that is empty or no table.
  explicit TableReader(ByteSource source);
  TableReader(TableReader&& other) noexcept;
  ~TableReader();

  const std::string& name() const;  // Of the source.
  double share() const;             // As ByteSource::share.

  // Without a header the columns are named 1, 2, 3 and so on. An index column's name is empty.
  // Names may repeat.
  const std::vector<std::string>& columns() const;
  bool has_header() const;

  // To pass to ParseNumber and CanonicalLabel.
  DecimalMark decimal_mark() const;

  // Moves to the next row, or returns false at the end. Throws Error, with the line, for a row of
  // the wrong length and for a quote that never closes.
  bool Next();

  // One for each of columns(). Valid until Next.
  std::span<const std::string_view> cells() const;

  // Where the row begins, counted from 1.
  int64_t line() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace neural::io
