#include "certify/gathering/tag_holder.h"

#include "neural/core/error.h"
#include "policy/row_scorer.h"

namespace neural::metrics {

TagHolder::TagHolder(const Form& form, const CertifyOptions& options)
    : tags_(form.scored_classes.size()) {
  if (options.by || options.per_class) {
    throw Error(
        "Each tag has a threshold of its own, so --multilabel takes no --by or --per-class.",
        "Leave it out, or certify each slice's rows by themselves.", "multilabel");
  }
  if (options.calibrate) {
    throw Error("Calibration would change no decision: each tag has a threshold of its own.",
                "Leave out --calibrate.", "calibrate");
  }
  policy_.scores.score_kind = form.score_kind;
}

void TagHolder::Add(const PredictionBatch& batch, ThreadPool& pool) {
  pool.ParallelFor(tags_.size(), [&](size_t tag) {
    HeldRows& rows = tags_[tag];
    const size_t first = rows.size();
    rows.scores.resize(first + batch.rows());
    const auto added = std::span(rows.scores).subspan(first);
    batch.scores.Column(tag).CopyRows(0, batch.rows(), added);
    const policy::RowScorer scorer(policy_, batch.scores.type);
    for (size_t row = 0; row < batch.rows(); ++row) {
      added[row] = scorer.OwnScore(added[row]);
      rows.positive.push_back(batch.tags[row * tags_.size() + tag]);
    }
    rows.weights.insert(rows.weights.end(), batch.weights.begin(), batch.weights.end());
  });
}

}  // namespace neural::metrics
