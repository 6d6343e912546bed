#pragma once

#include <string>
#include <vector>

#include "neural/core/progress.h"
#include "neural/io/prediction_reader.h"
#include "neural/metrics/evaluator.h"

namespace neural::workflows {

// Streams prediction files through an Evaluator: the work of `neural eval`. `options.positive` and
// `options.bounded` apply to the reading too.
metrics::Evaluation EvaluateFiles(const std::vector<std::string>& paths, io::InputOptions input,
                                  const metrics::EvaluationOptions& options, ThreadPool& pool,
                                  const Progress& progress = {});

}  // namespace neural::workflows
