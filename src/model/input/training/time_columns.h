#pragma once

#include <cstddef>
#include <vector>

#include "data/raw_rows.h"
#include "neural/core/progress.h"
#include "neural/data/times.h"

namespace neural::io {

struct TimeReading {
  data::DateOrder order;  // It settles dates that fit several.
  const Progress& progress;
  std::vector<size_t>* bad_rows = nullptr;  // If given, it takes the rows of slips.
};

// If this text column of a table holds dates or times of day, makes it a column of seconds. Throws
// Error where their order is open, and for a few other texts among many times, which are more
// likely slips than categories.
void ReadColumnAsTimes(data::RawTable& table, size_t index, const TimeReading& how);

}  // namespace neural::io
