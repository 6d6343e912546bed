#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "neural/core/predictions.h"
#include "neural/policy/policy.h"

// The columns that `apply` and `predict` write beside a row's scores.
namespace neural::workflows {

inline constexpr std::string_view kConfidenceColumn = "confidence";
inline constexpr std::string_view kDecisionColumn = "decision";
inline constexpr std::string_view kAcceptedColumn = "accepted";
inline constexpr std::string_view kSampleColumn = "audit";

// The kept column of this name, in any letter case, or null.
const TextColumn* KeptColumn(const PredictionBatch& batch, std::string_view name);

// "log.csv, line 12", or "row 12" where the rows come from no file. `rows_before` are those of
// earlier batches.
std::string LoggedRowPlace(const PredictionBatch& batch, size_t row, int64_t rows_before = 0);

// These read a cell, also as a spreadsheet or pandas saves it again, and throw Error for any other.
// An empty flag is false.
bool FlagAt(const TextColumn& column, const PredictionBatch& batch, size_t row);
policy::Action ActionAt(const TextColumn& column, const PredictionBatch& batch, size_t row);

}  // namespace neural::workflows
