#pragma once

#include "data/raw_rows.h"
#include "neural/workflows/train.h"

namespace neural::workflows {

// Checks the examples, and borrows their rows.
data::RawTable TableOfExamples(const Examples& examples);

// As Fit, for a table that may hold texts and times.
TrainingResult FitTable(data::RawTable table, const TrainingOptions& options, ThreadPool& pool,
                        const Progress& progress);

}  // namespace neural::workflows
