#include "measure/tags/tag_judge.h"

#include <algorithm>
#include <cmath>

#include "core/score_checks.h"
#include "core/softmax.h"

namespace neural::metrics {
namespace {

// Rows [first, first + rows) of `out`, which begins at row `begin` of the batch.
void JudgeSomeTags(const PredictionBatch& batch, size_t begin, size_t first, size_t rows,
                   const Form& form, JudgedTags& out) {
  const size_t tags = form.scored_classes.size();
  const size_t start = (begin + first) * tags;
  std::vector<double> copy;
  const auto given = RowsAsDoubles(batch.scores, begin + first, begin + first + rows, copy);
  // The confidence in each row's worst wrong tag; negative if none is wrong.
  std::vector<double> worst(rows, -1);
  const std::vector<double> even(form.has_probabilities() ? 0 : rows, kTagCut);
  for (size_t tag = 0; tag < tags; ++tag) {
    const size_t run = tag * out.count + first;
    uint8_t* const positive = &out.positive[run];
    for (size_t row = 0; row < rows; ++row) positive[row] = batch.tags[start + row * tags + tag];
    if (form.has_scores) {
      double* const ranks = &out.ranks[run];
      double* const scores = &out.scores[run];
      for (size_t row = 0; row < rows; ++row) scores[row] = ranks[row] = given[row * tags + tag];
      if (form.has_logits()) std::transform(ranks, ranks + rows, scores, Sigmoid);
    }
    for (size_t row = 0; row < rows && form.has_predicted_tags; ++row)
      out.answers[run + row] = batch.predicted_tags[start + row * tags + tag];
    if (!form.has_answers) continue;
    const double* const answers = form.has_predicted_tags ? &out.answers[run] : &out.scores[run];
    const double* const probabilities = form.has_probabilities() ? &out.scores[run] : even.data();
    int32_t* const codes = &out.predictions[first];
    for (size_t row = 0; row < rows; ++row) {
      // By arithmetic, since a branch here would be a coin toss.
      const int answer = static_cast<int>(answers[row] >= kTagCut);
      const int is_wrong = static_cast<int>((answer ^ positive[row]) == 1);
      const double confidence =
          std::abs(probabilities[row] - (1 - answer)) * is_wrong + (is_wrong - 1);
      const int is_worst = static_cast<int>(confidence > worst[row]);
      codes[row] = std::max(codes[row], is_worst * (2 * static_cast<int32_t>(tag) + positive[row]));
      worst[row] = std::max(worst[row], confidence);
    }
  }
  for (size_t row = 0; row < rows && form.has_answers; ++row) {
    out.correct[first + row] = static_cast<uint8_t>(worst[row] < 0);
    if (form.has_probabilities()) out.confidence[first + row] = worst[row];
  }
}

}  // namespace

void JudgeTags(const PredictionBatch& batch, size_t begin, size_t end, const Form& form,
               ThreadPool& pool, JudgedTags& out) {
  const size_t tags = form.scored_classes.size();
  out.count = end - begin;
  out.scores.resize(form.has_scores ? out.count * tags : 0);
  out.ranks.resize(out.scores.size());
  out.answers.resize(form.has_predicted_tags ? out.count * tags : 0);
  out.positive.resize(out.count * tags);
  out.predictions.assign(out.count, 0);
  out.labels = out.predictions;
  out.correct.resize(form.has_answers ? out.count : 0);
  out.confidence.resize(form.has_probabilities() ? out.count : 0);
  out.repeated_weights.clear();
  for (size_t tag = 0; tag < tags && form.has_weights; ++tag) {
    const auto weights = batch.weights.subspan(begin, out.count);
    out.repeated_weights.insert(out.repeated_weights.end(), weights.begin(), weights.end());
  }
  out.weights = out.repeated_weights;
  const size_t step = std::max<size_t>(64, 4096 / tags / 64 * 64);
  pool.ParallelFor((out.count + step - 1) / step, [&](size_t task) {
    JudgeSomeTags(batch, begin, task * step, std::min(step, out.count - task * step), form, out);
  });
}

}  // namespace neural::metrics
