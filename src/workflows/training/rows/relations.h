#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/raw_rows.h"
#include "data/related/groups.h"
#include "neural/workflows/train.h"
#include "workflows/training/rows/row_times.h"

// A model does better on a row if it was trained on a related one. So related rows must stay on one
// side of each split, or the held-out figures promise more than new rows will keep.
namespace neural::workflows {

// The column of --group, or one of owners.
struct GroupColumn {
  std::string name;  // The table carries it.
  data::Groups groups;
  bool is_named = false;
};

struct Relations {
  std::vector<GroupColumn> columns;
  data::Groups duplicates;  // Copies, and texts or pictures that are nearly the same.
  std::optional<RowTimes> times;

  bool split_by_time() const { return times && times->decide_split; }
};

// Rows with the same cell go together, and one with a missing value is by itself.
data::Groups GroupsOfCells(const TextColumn& cells, ThreadPool& pool);

// That of --group first, and then the owners, from the most values to the fewest.
std::vector<GroupColumn> FindGroupColumns(data::RawTable& table, const TrainingOptions& options,
                                          ThreadPool& pool);

// Among the table's rows, or a test set's. Call it once it has only the columns to learn from.
data::Groups FindDuplicates(const data::RawTable& table, const data::RawRows& rows,
                            ThreadPool& pool);

// What a split must keep together. Notes it, and any owner that it has to do without.
data::Groups GroupsToKeepTogether(const Relations& relations, const Progress& progress);

// 1 for each test row that is a duplicate of one of the table's `training` rows. Call it once the
// encoder is fitted.
std::vector<uint8_t> FindSeenInputs(const data::RawRows& test, const data::RawTable& table,
                                    std::span<const size_t> training, ThreadPool& pool);

// Sets `seen` to 1 for those that share a group with one, unless time decides the split.
void MarkSeenGroups(const data::RawRows& test, const data::RawTable& table,
                    std::span<const size_t> training, const Relations& relations,
                    std::span<uint8_t> seen, ThreadPool& pool);

}  // namespace neural::workflows
