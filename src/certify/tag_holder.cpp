#include "certify/tag_holder.h"

#include <utility>

#include "certify/per_slice.h"
#include "measure/tags/one_tag.h"
#include "neural/core/error.h"

namespace neural::metrics {

TagHolder::TagHolder(const Form& form, const CertifyOptions& options) : form_(form) {
  if (options.by || options.per_class) {
    throw Error(
        "Each tag has a threshold of its own, so --multilabel takes no --by or --per-class.",
        "Leave it out, or certify each slice's rows by themselves.");
  }
  if (options.calibrate) {
    throw Error("Calibration would change no decision: each tag has a threshold of its own.",
                "Leave out --calibrate.");
  }
  Form one = form;
  one.multilabel = false;
  one.layout = Layout::kOneScore;
  one.scored_classes = OneTag::Classes();
  holders_.reserve(form.scored_classes.size());
  const CertifyOptions grouping = {
      .group = options.group, .group_cap = options.group_cap, .seed = options.seed};
  for (size_t tag = 0; tag < form.scored_classes.size(); ++tag)
    holders_.emplace_back(ViewedForm(one, {}), grouping);
}

void TagHolder::Add(const PredictionBatch& batch, std::span<const std::string_view> groups,
                    ThreadPool& pool) {
  columns_ = batch.schema->score_columns;
  pool.ParallelFor(holders_.size(), [&](size_t tag) {
    holders_[tag].Add(OneTag(batch, tag).batch(), groups, pool);
  });
}

CertificationSample TagHolder::Finish(ThreadPool& pool) {
  CertificationSample all{.answer_names = form_.scored_classes};
  all.policy.scores = {Layout::kScorePerClass, form_.score_kind, form_.scored_classes};
  all.policy.scores.score_columns = columns_;
  all.policy.split = policy::Split::kTag;
  for (RowHolder& holder : holders_) {
    CertificationSample one = holder.Finish(pool);
    all.policy.scores.unlike_probabilities |= one.policy.scores.unlike_probabilities;
    all.policy.plain_sample = one.policy.plain_sample;
    all.figures = one.figures;
    all.tags.push_back(std::move(one.drawn ? *one.drawn : one.given));
  }
  return all;
}

ThresholdChoice ChooseForTags(std::span<const std::string> tags,
                              const std::function<Curve(size_t)>& curve_of,
                              const ThresholdTarget& target, bool each, ThreadPool& pool) {
  const std::vector risks(tags.size(),
                          (1 - target.level) / (each ? 1 : static_cast<double>(tags.size())));
  return ChooseForSlices(tags, risks, curve_of, target, pool);
}

}  // namespace neural::metrics
