// The text of --require, checked against a small evaluation.

#include "entry.h"
#include "neural/metrics/evaluator.h"
#include "neural/report/gate.h"

void neural::fuzz::Parse(std::string_view bytes) {
  static const metrics::Evaluation evaluation = [] {
    const Predictions rows{.schema = {.classes = {"cat", "dog"}},
                           .labels = {0, 1, 1},
                           .scores = {0.9, 0.1, 0.2, 0.8, 0.6, 0.4},
                           .score_columns = 2};
    ThreadPool pool(1);
    return metrics::Evaluate(rows.Batch(), {}, pool);
  }();
  Require(!report::Gate(bytes).Check(evaluation).explanation.empty());
}
