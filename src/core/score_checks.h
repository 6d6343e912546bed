#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "neural/core/predictions.h"

namespace neural {

// Rounded output can pass 0 or 1 by a hair.
inline constexpr double kProbabilitySlack = 0.001;

inline size_t ScoresInRow(const PredictionSchema& schema) {
  return schema.layout == Layout::kScorePerClass ? schema.classes.size() : 1;
}

// Throws Error unless the score columns fit the layout and the classes, which must be distinct.
void CheckScoreShape(const PredictionBatch& batch);

// Throws an Error that names the first row with a score that its kind does not allow. `scores` are
// row-major, and start at row `begin`.
void CheckScoreRows(const PredictionSchema& schema, std::span<const double> scores, size_t columns,
                    size_t begin);

// False also for a NaN.
bool AllWithin(std::span<const double> values, double lowest, double highest);

// Rows [begin, end) in float64: the matrix's own memory where it has that form, else `copy`.
std::span<const double> RowsAsDoubles(const ScoreMatrix& scores, size_t begin, size_t end,
                                      std::vector<double>& copy);

}  // namespace neural
