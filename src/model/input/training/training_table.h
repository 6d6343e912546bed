#pragma once

#include <string>
#include <vector>

#include "data/raw_rows.h"
#include "model/input/data_input.h"

namespace neural::io {

struct TrainingData {
  data::RawTable table;
  bool has_test_part = false;  // A DataInput for DataPart::kTest gives it.
};

// Reads all rows, and notes what was read as what. The classes are in natural order.
TrainingData ReadTrainingData(const DataLocation& location, const ColumnFlags& flags,
                              ThreadPool& pool, const Progress& progress);

// The same for a table or an array that is already open.
data::RawTable ReadTrainingRows(DataInput& input, const ColumnFlags& flags, ThreadPool& pool);

}  // namespace neural::io
