#pragma once

#include <cstddef>

#include "data/raw_rows.h"
#include "neural/workflows/train.h"

namespace neural::workflows {

// Where the options name none.
Model DefaultModel(const data::RawTable& table, const TrainingOptions& options);

// `options` with each unset field chosen for `rows` rows, which do not count the holdout.
TrainingOptions WithDefaults(TrainingOptions options, size_t rows, size_t classes, bool images);

// How many of those rows to set aside for validation. `options` has its defaults.
size_t ValidationRows(const TrainingOptions& options, size_t rows);

}  // namespace neural::workflows
