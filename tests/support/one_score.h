#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "neural/metrics/evaluator.h"

namespace neural::testing {

// Rows of the classes "no" (0) and "yes" (1), each with the score of "yes".
inline Predictions OneScoreRows(std::vector<int32_t> labels, std::vector<double> scores) {
  return {.schema = {.layout = Layout::kOneScore, .classes = {"no", "yes"}},
          .labels = std::move(labels),
          .scores = std::move(scores),
          .score_columns = 1};
}

inline metrics::Evaluation EvaluationOf(const Predictions& rows,
                                        const metrics::EvaluationOptions& options = {}) {
  ThreadPool pool(1);
  return metrics::Evaluate(rows.Batch(), options, pool);
}

}  // namespace neural::testing
