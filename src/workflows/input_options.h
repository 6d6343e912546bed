#pragma once

#include "neural/io/prediction_reader.h"
#include "neural/metrics/evaluator.h"

namespace neural::workflows {

// Two options of an evaluation also decide how its files are read.
inline io::InputOptions InputFor(const metrics::EvaluationOptions& evaluation,
                                 io::InputOptions input) {
  if (evaluation.positive) input.positive = evaluation.positive;
  if (evaluation.bounded) input.bounded = true;
  return input;
}

}  // namespace neural::workflows
