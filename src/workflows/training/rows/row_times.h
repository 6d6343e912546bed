#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/raw_rows.h"
#include "neural/workflows/train.h"

namespace neural::workflows {

// When each row happened.
struct RowTimes {
  std::string column;         // The table carries it.
  std::vector<double> times;  // NaN where a row has none.
  bool are_dates = false;     // Else they are numbers, such as that of a week.
  data::DateOrder date_order = data::DateOrder::kUnknown;
  bool decide_split = false;  // They were named, or the rows are in their order.
};

// Unset unless all cells are dates or missing. Where day and month can be told apart only by the
// order of the rows, that settles it. If nothing does, a column that the user named is an Error.
std::optional<RowTimes> DatesOfCells(const TextColumn& cells, data::DateOrder given, bool is_named);

// A file may be sorted by any measurement, so numbers count as times only by their column's name,
// or where the first and the last look like Unix times.
bool NumbersMayBeTimes(std::string_view column, double first, double last);

// The column of --time; else the first column of times that the rows are in the order of; else the
// first column of dates. Throws Error if that of --time holds neither dates nor numbers.
std::optional<RowTimes> FindRowTimes(data::RawTable& table, const TrainingOptions& options,
                                     data::DateOrder date_order);

// A date in any spelling, as ISO 8601 spells it. Empty for any other text.
std::string AsIsoDate(std::string_view cell, data::DateOrder order);

}  // namespace neural::workflows
