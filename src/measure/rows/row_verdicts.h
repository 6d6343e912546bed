#pragma once

#include <cstdint>
#include <vector>

#include "neural/core/predictions.h"
#include "neural/metrics/evaluator.h"

namespace neural::metrics {

// What the engine makes of each row, in the batch's order, for work that must keep rows apart:
// paired tests, or precision by predicted class.
struct RowVerdicts {
  std::vector<double> scores;     // The view's score, which thresholds meet. Empty without scores.
  std::vector<double> ranks;      // What the areas rank by: the score, or with logits its log-odds.
  std::vector<uint8_t> positive;  // In the view.
  std::vector<int32_t> predictions;  // Indices into the batch's classes; -1 where unknown.
  std::vector<uint8_t> correct;      // Empty where the predictions give no accuracy.
};

// Checks the batch as Evaluator::Add does.
RowVerdicts JudgeRows(const PredictionBatch& batch, const EvaluationOptions& options);

}  // namespace neural::metrics
