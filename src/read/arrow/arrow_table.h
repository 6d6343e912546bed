#pragma once

#include <memory>
#include <string_view>

#include "read/arrow/c_interface.h"
#include "read/table/table_source.h"

namespace neural::io {

// The parts of one table, each an Arrow stream of record batches.
class ArrowStreams {
 public:
  virtual ~ArrowStreams() = default;

  // Moves the next stream into `stream`, or returns false at the end.
  virtual bool Next(ArrowArrayStream& stream) = 0;

  // Later streams may have nulls in place of the column at this position.
  virtual void MaySkip(size_t /*column*/) {}

  // Later streams may be decoded ahead, on a thread of their own.
  virtual void MayUseThread() {}

  // The rows of all parts, or 0 if that is not known.
  virtual int64_t rows() const = 0;
};

// Parquet, Feather and data frames. A nested value is read as the same value in JSON would be.
// `name` is for messages, which count the rows from 1.
std::unique_ptr<TableSource> OpenArrowTable(std::string_view name,
                                            std::unique_ptr<ArrowStreams> streams);

}  // namespace neural::io
