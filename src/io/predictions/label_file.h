#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "io/layout/chunk.h"
#include "io/table/table_source.h"

namespace neural::io {

// The file of --labels. Its rows are laid beside those of the predictions, in order.
class LabelFile {
 public:
  explicit LabelFile(ByteSource source);

  // Fills chunk.labels. Throws Error if the labels run out, or if an id column of both files
  // differs.
  void Attach(Chunk& chunk, ThreadPool& pool, const ColumnFilter& wanted);

  // Throws Error if labels are left over.
  void Finish(ThreadPool& pool);

 private:
  // The table that holds the next row, or null at the end.
  const Table* Current(ThreadPool& pool, const ColumnFilter& wanted);

  std::string name_;
  std::unique_ptr<TableSource> source_;
  std::span<Table> chunks_;  // Those not yet used up.
  size_t row_ = 0;           // In the first of them.
  int64_t attached_ = 0;
};

// Whether a column of this name tells rows apart, so that it must agree between the two files.
bool NamesRowId(std::string_view name);

}  // namespace neural::io
