#pragma once

#include <string>
#include <utility>

#include "neural/io/prediction_reader.h"

namespace neural::io {

// Two models' predictions for the same rows, row for row: matched by options.id, or else in the
// order of the files, which any column that names the rows must bear out.
std::pair<Predictions, Predictions> ReadPairedPredictions(const std::string& path_a,
                                                          const std::string& path_b,
                                                          const InputOptions& options,
                                                          ThreadPool& pool,
                                                          const Progress& progress);

// The matching alone, for rows in memory. Rows without ids must have been read with
// options.keeps_key_columns.
void PairPredictions(Predictions& a, Predictions& b, const InputOptions& options);

// For rows that are to be paired by position, read with options.keeps_key_columns. Throws Error
// where such a column shows another order, or where nothing bears out the order of a batch job.
void RequireSameOrder(const Predictions& a, const Predictions& b);

// Leaves in `rows.kept` only what options.keep and options.keep_if ask for.
void DropKeyColumns(Predictions& rows, const InputOptions& options);

}  // namespace neural::io
