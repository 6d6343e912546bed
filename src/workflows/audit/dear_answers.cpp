#include "workflows/audit/dear_answers.h"

#include <vector>

#include "neural/core/error.h"
#include "policy/row_scorer.h"
#include "read/files/row_order.h"

namespace neural::workflows {

DearAnswers::DearAnswers(const policy::Policy& policy, const AuditJob& job, ThreadPool& pool,
                         const Progress& progress) {
  if (!job.defer_to) return;
  if (!policy.defers) throw Error("The policy defers to no model.", "Leave out --defer-to.");
  if (!job.input.id) {
    throw Error("The dear model's answers are matched to the log by id.",
                "Name that column with --id.");
  }
  io::InputOptions input;
  static_cast<io::ReadingOptions&>(input) = job.input;
  input.classes = policy.scores.classes;
  input.truth = io::Truth::kUnused;
  io::ReadPredictions({*job.defer_to}, input, pool, progress, [this](const PredictionBatch& batch) {
    const policy::Policy plain{.scores = *batch.schema};
    policy::RowScorer scorer(plain, batch.scores.type);
    std::vector<double> scores(batch.scores.columns);
    for (size_t row = 0; row < batch.rows(); ++row) {
      if (batch.predictions.empty()) batch.scores.CopyRows(row, row + 1, scores);
      const int32_t answer =
          batch.predictions.empty() ? scorer.Answer(scores, -1).prediction : batch.predictions[row];
      answers_.emplace(io::IdKey((*batch.ids)[row]),
                       answer < 0 || batch.has_failed(row) ? "" : batch.schema->classes[answer]);
    }
  });
}

const std::string* DearAnswers::Of(std::string_view id) const {
  const auto found = answers_.find(io::IdKey(id));
  return found == answers_.end() ? nullptr : &found->second;
}

}  // namespace neural::workflows
