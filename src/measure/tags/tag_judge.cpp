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
  const size_t tags = batch.scores.columns;
  std::vector<double> copy;
  const auto given = RowsAsDoubles(batch.scores, begin + first, begin + first + rows, copy);
  const uint8_t* truth = &batch.tags[(begin + first) * tags];
  // How far each row's worst tag is on the wrong side of the cut; negative if none is.
  std::vector<double> worst(rows, -1);
  for (size_t tag = 0; tag < tags; ++tag) {
    const size_t run = tag * out.count + first;
    double* const ranks = &out.ranks[run];
    double* const scores = &out.scores[run];
    uint8_t* const positive = &out.positive[run];
    for (size_t row = 0; row < rows; ++row) {
      scores[row] = ranks[row] = given[row * tags + tag];
      positive[row] = truth[row * tags + tag];
    }
    if (form.has_logits()) std::transform(ranks, ranks + rows, scores, Sigmoid);
    if (!form.has_answers) continue;
    int32_t* const codes = &out.predictions[first];
    for (size_t row = 0; row < rows; ++row) {
      // By arithmetic, since a branch here would be a coin toss.
      const int is_wrong = static_cast<int>(scores[row] >= kTagCut) ^ positive[row];
      const double margin = std::abs(scores[row] - kTagCut) * is_wrong + (is_wrong - 1);
      const int is_worst = static_cast<int>(margin > worst[row]);
      codes[row] = std::max(codes[row], is_worst * (2 * static_cast<int32_t>(tag) + positive[row]));
      worst[row] = std::max(worst[row], margin);
    }
  }
  for (size_t row = 0; row < rows && form.has_answers; ++row) {
    out.correct[first + row] = static_cast<uint8_t>(worst[row] < 0);
    out.confidence[first + row] = kTagCut + worst[row];
  }
}

}  // namespace

void JudgeTags(const PredictionBatch& batch, size_t begin, size_t end, const Form& form,
               ThreadPool& pool, JudgedTags& out) {
  const size_t tags = batch.scores.columns;
  out.count = end - begin;
  out.scores.resize(out.count * tags);
  out.ranks.resize(out.count * tags);
  out.positive.resize(out.count * tags);
  out.predictions.assign(out.count, 0);
  out.labels = out.predictions;
  out.correct.resize(form.has_answers ? out.count : 0);
  out.confidence.resize(out.correct.size());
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
