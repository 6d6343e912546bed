#pragma once

#include "data/raw_rows.h"
#include "neural/workflows/train.h"

namespace neural::workflows {

// As Fit, for a table that may hold texts and times.
TrainingResult FitTable(data::RawTable table, const TrainingOptions& options, ThreadPool& pool,
                        const Progress& progress);

}  // namespace neural::workflows
