#pragma once

#include <cstddef>
#include <span>

#include "data/raw_rows.h"
#include "model/columns/datasets.h"
#include "model/columns/fitting.h"
#include "neural/core/progress.h"
#include "neural/data/encoder.h"

namespace neural::data {

// Gives each column its kind, learnt from the `training` rows, which ascend, and notes the columns
// that lose something by it. All of the table's rows are then raw rows of the result.
Encoder FitEncoder(RawTable& table, std::span<const size_t> training, const Progress& progress,
                   const EncodingOptions& options = {});

}  // namespace neural::data
