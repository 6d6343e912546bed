#pragma once

#include <string>
#include <vector>

#include "predictions/labels/renames.h"
#include "read/files/chunk.h"

namespace neural::io {

// Where the true classes stand: in one column of labels, in one of one-hot lists, or in a one-hot
// column for each class.
struct TruthColumns {
  std::vector<ColumnRef> columns;            // Empty where the rows have no labels.
  std::vector<std::string> one_hot_classes;  // Empty for a column of labels.
  Renames renames;

  const Table& TableIn(const Chunk& chunk) const {
    return columns.empty() ? chunk.table : columns.front().TableIn(chunk);
  }

  // A label a row, blank where there is none. It is made in `scratch` unless the chunk has it so.
  // Throws Error for a row that is not one-hot.
  const Column& LabelsIn(const Chunk& chunk, Column& scratch) const;
};

}  // namespace neural::io
