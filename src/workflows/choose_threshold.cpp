#include "neural/workflows/choose_threshold.h"

#include <fmt/format.h>

#include "metrics/threshold/target.h"
#include "workflows/input_options.h"
#include "workflows/save_decision.h"

namespace neural::workflows {
namespace {

nn::Decision DecisionOfChoice(const metrics::ThresholdChoice& choice, size_t rows) {
  const metrics::ThresholdTarget& target = choice.target;
  nn::Promise promise{.goal = GoalName(target.goal),
                      .guaranteed = choice.guaranteed(),
                      .rows = static_cast<int64_t>(rows)};
  if (target.has_value()) promise.target = target.value;
  if (choice.guaranteed()) promise.level = target.level;
  return {choice.threshold, choice.positive, promise};
}

}  // namespace

metrics::ThresholdChoice ChooseThreshold(const ThresholdJob& job, ThreadPool& pool,
                                         const Progress& progress) {
  job.target.Check();
  const Predictions predictions =
      io::ReadAllPredictions(job.paths, InputFor(job.evaluation, job.input), pool, progress);
  metrics::ThresholdChoice choice =
      metrics::ChooseThreshold(predictions.Batch(), job.evaluation, job.target, pool);
  if (!job.save_to) return choice;
  if (choice.met()) {
    SaveDecision(*job.save_to, DecisionOfChoice(choice, predictions.labels.size()), predictions,
                 progress);
    progress.Note(fmt::format("Saved the threshold in {}.", *job.save_to));
  } else {
    progress.Note(fmt::format("Nothing was saved: {} is as it was.", *job.save_to));
  }
  return choice;
}

}  // namespace neural::workflows
