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
// PredictionStream::KeepKeyColumns.
void PairPredictions(Predictions& a, Predictions& b, const InputOptions& options);

}  // namespace neural::io
