#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "neural/core/predictions.h"
#include "neural/policy/policy.h"
#include "workflows/deciding/log_format.h"

// The cells that `apply` and `predict` write beside a row's scores.
namespace neural::workflows {

// "log.csv, line 12", or "row 12" where the rows come from no file. `rows_before` are those of
// earlier batches.
std::string LoggedRowPlace(const PredictionBatch& batch, size_t row, int64_t rows_before = 0);

// These read a cell, also as a spreadsheet or pandas saves it again, and throw Error for any other.
// An empty flag is false.
bool FlagAt(const TextColumn& column, const PredictionBatch& batch, size_t row);
policy::Action ActionAt(const TextColumn& column, const PredictionBatch& batch, size_t row);
double DrawAt(const TextColumn& column, const PredictionBatch& batch, size_t row);
// As "2024-03-01 09:30:00", or a part of that from its start. Empty for a blank cell.
std::string TimeAt(const TextColumn& column, const PredictionBatch& batch, size_t row);

}  // namespace neural::workflows
