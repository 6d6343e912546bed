#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "data/raw_rows.h"

namespace neural::data {

// The columns that look like a row id. They hold no value twice, and are text but no free text, or
// are whole numbers that lie close together, rise in equal steps or are named like an id. Times are
// no ids, and nor is a measurement that the file happens to be sorted by.
std::vector<size_t> FindRowIds(const RawTable& table);

// Such as "id", "user_id", "PassengerId" or "row_index", but not "acid".
bool IsNamedLikeAnId(std::string_view name);

// From 2005 to 2039, in seconds or in their thousandths, millionths or billionths.
bool LooksLikeUnixTime(double number);

}  // namespace neural::data
