#pragma once

#include <optional>
#include <string>

#include "data/raw_rows.h"
#include "model/input/carried_columns.h"
#include "neural/workflows/train.h"
#include "workflows/training/rows/other_label.h"
#include "workflows/training/rows/relations.h"

namespace neural::workflows {

// What a table says of its rows, beside their inputs and labels.
struct RowFacts {
  std::optional<std::string> id;  // A column that looks like a row id. The table carries it.
  Relations relations;
  std::optional<OtherLabel> other;
};

// The columns that ExamineColumns and the run's CSV files may want as they are spelled.
io::ColumnsToCarry ColumnsWorthCarrying(const TrainingFiles& files, const TrainingOptions& options);

// Finds the id, the groups and the times, and leaves the table with the columns to learn from.
// Throws Error for one that is known only after the fact.
RowFacts ExamineColumns(data::RawTable& table, const TrainingFiles& files,
                        const TrainingOptions& options, ThreadPool& pool, const Progress& progress);

}  // namespace neural::workflows
