#include "measure/rows/output_watch.h"

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "core/score_checks.h"

namespace neural::metrics {
namespace {

// Whether holds(row, its scores) for any row that has an answer.
template <typename Holds>
bool HoldsForSomeRow(const PredictionBatch& batch, ThreadPool& pool, const Holds& holds) {
  const size_t columns = batch.scores.columns;
  const size_t step = std::max<size_t>(64, 8192 / columns);
  std::atomic<bool> found = false;
  pool.ParallelFor((batch.rows() + step - 1) / step, [&](size_t task) {
    if (found) return;
    const size_t begin = task * step;
    const size_t end = std::min(batch.rows(), begin + step);
    std::vector<double> copy;
    const std::span<const double> scores = RowsAsDoubles(batch.scores, begin, end, copy);
    for (size_t row = begin; row < end; ++row) {
      if (!batch.has_failed(row) && holds(row, scores.subspan((row - begin) * columns, columns))) {
        found = true;
        return;
      }
    }
  });
  return found;
}

bool LacksTheHighestScore(size_t prediction, std::span<const double> scores,
                          const PredictionSchema& schema) {
  if (schema.layout == Layout::kScorePerClass) {
    return prediction >= scores.size() || scores[prediction] < std::ranges::max(scores);
  }
  const double other = schema.score_kind == ScoreKind::kProbability ? 1 - scores[0] : 0;
  if (prediction >= 2) return true;
  return prediction == static_cast<size_t>(schema.scored_class) ? scores[0] < other
                                                                : scores[0] > other;
}

}  // namespace

void OutputWatch::Add(const PredictionBatch& batch, ThreadPool& pool) {
  const PredictionSchema& schema = *batch.schema;
  if (!std::exchange(has_rows_, true)) {
    schema_ = schema;
    schema_.classes.clear();
    schema_.slice_names.clear();
    schema_.slice_columns.clear();
  }
  if (batch.scores.columns == 0) return;
  if (schema.score_kind != ScoreKind::kProbability && !schema_.unlike_probabilities) {
    schema_.unlike_probabilities = HoldsForSomeRow(batch, pool, [](size_t, auto scores) {
      return std::ranges::any_of(scores, [](double score) { return score < -1 || score > 2; });
    });
  }
  const bool scores_classes =
      schema.layout == Layout::kScorePerClass || schema.layout == Layout::kOneScore;
  if (scores_classes && !batch.predictions.empty() && !schema_.saved_prediction) {
    schema_.saved_prediction = HoldsForSomeRow(batch, pool, [&](size_t row, auto scores) {
      return LacksTheHighestScore(batch.predictions[row], scores, schema);
    });
  }
}

void OutputWatch::Merge(const OutputWatch& other) {
  if (!has_rows_) *this = other;
  schema_.saved_prediction |= other.schema_.saved_prediction;
  schema_.unlike_probabilities |= other.schema_.unlike_probabilities;
}

void OutputWatch::Transfer(Archive& archive) {
  bool has_replies = schema_.replies.has_value();
  archive(has_rows_, schema_.score_columns, schema_.prediction_column, schema_.pools_other_classes,
          schema_.from_confidence, schema_.logprobs, schema_.renames, schema_.saved_prediction,
          schema_.unlike_probabilities, has_replies);
  if (!has_replies) return;
  ReplyRule& rule = schema_.replies ? *schema_.replies : schema_.replies.emplace();
  archive(rule.model, rule.answers, rule.answer_key, rule.confidence_key);
  archive.Choice(rule.confidence, ReplyRule::Confidence::kStated);
}

PredictionSchema OutputWatch::Describe(const Form& form) const {
  PredictionSchema output = schema_;
  output.layout = form.layout;
  output.score_kind = form.score_kind;
  output.classes = form.scored_classes;
  output.classes_are_ordered = true;
  output.scored_class = form.scored_class;
  output.multilabel = form.multilabel;
  return output;
}

}  // namespace neural::metrics
