#include "neural/workflows/evaluate.h"

#include <utility>

namespace neural::workflows {

metrics::Evaluation EvaluateFiles(const std::vector<std::string>& paths, io::InputOptions input,
                                  const metrics::EvaluationOptions& options, ThreadPool& pool,
                                  const Progress& progress) {
  if (options.positive) input.positive = options.positive;
  input.bounded = options.bounded;
  metrics::Evaluator evaluator(options);
  io::ReadPredictions(paths, input, pool, progress,
                      [&](const PredictionBatch& batch) { evaluator.Add(batch, pool); });
  progress.Advance("sorting", -1);
  return std::move(evaluator).Compute(pool);
}

}  // namespace neural::workflows
