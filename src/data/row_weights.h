#pragma once

#include "data/raw_rows.h"

namespace neural::data {

// Takes out the rows of weight 0, and drops weights that are all alike. Throws Error unless there
// is none or one for each row, each is finite and not negative, and some are above 0.
void SettleWeights(RawTable& table);

// In a table of at most 32 rows, which is a single batch, makes a weight of 3 give the very bits of
// three copies: equal rows become one of their summed weight, in an order that depends only on
// their values. A table with neither weights nor equal rows stays as it is.
void MergeCopiesInTinyTable(RawTable& table);

}  // namespace neural::data
