// A file and the same rows in memory give the same figures and the same decisions.

#include <gtest/gtest.h>

#include <string_view>
#include <vector>

#include "neural/metrics/evaluator.h"
#include "neural/policy/decide.h"
#include "predictions/prediction_stream.h"

namespace neural {
namespace {

Predictions RowsInText(std::string_view text, const io::InputOptions& options, ThreadPool& pool) {
  Predictions all;
  io::PredictionStream stream(options, pool, {},
                              [&all](const PredictionBatch& batch) { all.Append(batch); });
  stream.Read(*io::OpenTable(io::ByteSource::OfBytes(text), stream.source_options()), "input");
  stream.Finish("input");
  return all;
}

Predictions FourRowsInMemory() {
  return {.schema = {.classes = {"False", "True"}, .score_columns = {"p_False", "p_True"}},
          .labels = {0, 1, 1, 0},
          .scores = {0.9, 0.1, 0.2, 0.8, 0.6, 0.4, 0.7, 0.3},
          .score_columns = 2};
}

TEST(FileAndMemory, GiveTheSameFigures) {
  ThreadPool pool(1);
  const Predictions read = RowsInText(
      "label,p_False,p_True\nno,0.9,0.1\nyes,0.2,0.8\nyes,0.6,0.4\nno,0.7,0.3\n", {}, pool);
  for (const Predictions& rows : {read, FourRowsInMemory()}) {
    const metrics::Evaluation figures = metrics::Evaluate(rows.Batch(), {}, pool);
    EXPECT_EQ(figures.accuracy, 0.75);
    EXPECT_DOUBLE_EQ(figures.brier, 2 * (0.01 + 0.04 + 0.36 + 0.09) / 4);
  }
}

TEST(FileAndMemory, GiveTheSameDecisions) {
  using policy::Action;
  ThreadPool pool(1);
  const Predictions in_memory = FourRowsInMemory();
  const policy::Decider decider({.scores = in_memory.schema, .rules = {{.accept_from = 0.75}}});
  const Predictions read =
      RowsInText("score,p_True,p_False\n1,0.1,0.9\n1,0.8,0.2\n1,0.4,0.6\n1,0.3,0.7\n",
                 {.truth = io::Truth::kUnused, .like = in_memory.schema}, pool);
  for (const Predictions& rows : {read, in_memory}) {
    const policy::Decisions decided = decider.Decide(rows.Batch(), pool);
    EXPECT_EQ(decided.predictions, (std::vector<int32_t>{0, 1, 0, 0}));
    EXPECT_EQ(decided.actions,
              (std::vector{Action::kAccept, Action::kAccept, Action::kReview, Action::kReview}));
  }
}

}  // namespace
}  // namespace neural
