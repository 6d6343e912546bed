#pragma once

#include <cstddef>
#include <span>

#include "neural/core/predictions.h"

namespace neural {

// Rounded output can pass 0 or 1 by a hair.
inline constexpr double kProbabilitySlack = 0.001;

// Throws Error unless the score columns fit the layout and the classes, which must be distinct.
void CheckScoreShape(const PredictionBatch& batch);

// Throws an Error that names the first row with a score that its kind does not allow. `scores` are
// row-major, and start at row `begin`.
void CheckScoreRows(const PredictionSchema& schema, std::span<const double> scores, size_t columns,
                    size_t begin);

}  // namespace neural
