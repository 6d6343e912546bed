// Policy files. One that loads must save, load again unchanged, and decide a row made for it.

#include <vector>

#include "entry.h"
#include "neural/policy/decide.h"

void neural::fuzz::Parse(std::string_view bytes) {
  const policy::Policy policy = policy::DeserializePolicy(bytes);
  Require(policy::DeserializePolicy(SerializePolicy(policy)) == policy);

  const PredictionSchema& scores = policy.scores;
  const size_t columns = scores.layout == Layout::kScorePerClass ? scores.classes.size() : 1;
  Predictions row{.schema = {scores.layout, scores.score_kind, scores.classes},
                  .scores = std::vector(columns, 0.5),
                  .score_columns = columns,
                  .predictions = {0},
                  .slices = {0}};
  row.unusual = {0};
  row.schema.scored_class = scores.scored_class;
  row.schema.slice_names = {policy.rules.front().name};
  if (scores.layout == Layout::kConfidence) row.schema.classes = {"cat"};
  ThreadPool pool(1);
  const policy::Decisions decisions = policy::Decider(policy).Decide(row.Batch(), pool);
  Require(decisions.confidences.front() >= -0.5 && decisions.confidences.front() <= 1);
}
