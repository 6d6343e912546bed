#pragma once

#include <optional>
#include <span>
#include <string>

#include "data/raw_rows.h"
#include "neural/workflows/train.h"
#include "workflows/training/rows/relations.h"

// Which columns a model may learn from. --use overrules all that is decided here.
namespace neural::workflows {

// Takes row ids and the columns of groups out of the table's inputs: new rows bring new values in
// both. Returns the first row id, which the table then carries.
std::optional<std::string> LeaveOutIdsAndGroups(data::RawTable& table,
                                                std::span<const GroupColumn> groups,
                                                const TrainingOptions& options,
                                                const Progress& progress);

// Throws Error for a column that is filled in only once the label is known. One without a name
// cannot be left out by a flag, and gets a warning.
void RefuseHindsight(const data::RawTable& table, const TrainingOptions& options,
                     const Progress& progress);

// Of columns that alone all but settle the label.
void WarnOfGiveaways(const data::RawTable& table, const TrainingOptions& options,
                     const Progress& progress);

}  // namespace neural::workflows
