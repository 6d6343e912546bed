#pragma once

#include <string>
#include <vector>

#include "data/raw_rows.h"
#include "io/features/row_source.h"
#include "neural/core/progress.h"

namespace neural::io {

struct TrainingData {
  data::RawTable table;
  bool has_test_part = false;  // OpenRows gives it.
};

// Reads all rows, and notes what was read as what. The classes are in natural order.
// `categorical` names columns to read as text whatever they hold.
TrainingData ReadTrainingData(const DataLocation& location,
                              const std::vector<std::string>& categorical,
                              const Progress& progress);

// The same for a table or an array that is already open.
data::RawTable ReadTrainingRows(RowSource& source, const std::vector<std::string>& ignore,
                                const std::vector<std::string>& categorical,
                                const Progress& progress);

}  // namespace neural::io
