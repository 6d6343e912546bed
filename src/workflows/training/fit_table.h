#pragma once

#include <cstdint>
#include <span>

#include "data/raw_rows.h"
#include "neural/workflows/train.h"

namespace neural::workflows {

// Checks the examples, and borrows their rows.
data::RawTable TableOfExamples(const Examples& examples);

// Gives a table what Examples::groups does: one for each row, or none.
void CarryGroups(std::span<const int64_t> groups, data::RawTable& table);

// As Fit, for a table that may hold texts and times.
TrainingResult FitTable(data::RawTable table, TrainingOptions options, ThreadPool& pool,
                        const Progress& progress);

}  // namespace neural::workflows
