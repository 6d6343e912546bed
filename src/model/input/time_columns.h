#pragma once

#include <cstddef>
#include <string_view>

#include "data/raw_rows.h"
#include "neural/core/progress.h"
#include "neural/data/encoder.h"

namespace neural::io {

// If this text column of a table holds dates or times of day, makes it a column of seconds.
// `order` settles dates that fit several. Throws Error if they do and it is unknown, and for a few
// other texts among many times, which are more likely slips than categories.
void ReadColumnAsTimes(data::RawTable& table, size_t index, data::DateOrder order,
                       const Progress& progress);

// The seconds that a cell of a model's column of times stands for, or NaN for a missing value.
// Throws Error, which does not say where the cell is, for anything else.
double SecondsOfCell(std::string_view text, const data::InputColumn& column);

}  // namespace neural::io
