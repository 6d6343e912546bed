#pragma once

#include <cstddef>
#include <span>

#include "data/fit_encoder.h"
#include "data/raw_rows.h"
#include "neural/core/progress.h"
#include "neural/data/encoder.h"

namespace neural::data {

// Chooses the features of each numeric column of the table, and names the lines of wild values.
void FitNumberColumns(const RawTable& table, std::span<const size_t> training,
                      const EncodingOptions& options, std::span<InputColumn> columns,
                      const Progress& progress);

}  // namespace neural::data
