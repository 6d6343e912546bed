#include "measure/tags/tag_tallies.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "measure/rows/known_cells.h"
#include "measure/tags/tag_judge.h"
#include "measure/tally/class_averages.h"
#include "measure/tally/warnings.h"

namespace neural::metrics {
namespace {

std::vector<double> WithTagCut(std::vector<double> thresholds) {
  if (std::ranges::count(thresholds, kTagCut) == 0) thresholds.push_back(kTagCut);
  return thresholds;
}

void SetRates(const WeightedOutcomes& outcomes, bool has_answers, ClassFigures& figures) {
  figures.support = outcomes.positives();
  if (!has_answers) return;
  figures.precision = outcomes.precision();
  figures.recall = outcomes.recall();
  figures.f1 = outcomes.f1();
}

}  // namespace

TagTallies::TagTallies(const Form& form, const EvaluationOptions& options)
    : form_(form, options),
      thresholds_(options.thresholds),
      counters_(tags(), ThresholdCounter(WithTagCut(options.thresholds), form.compared_type())),
      answers_(form.has_predicted_tags ? tags() : 0,
               ThresholdCounter(WithTagCut({}), ScoreType::kFloat64)),
      codes_(2 * tags()),
      mistakes_(options.mistakes),
      slices_(form, options),
      rankings_(form_, options.bounded) {
  std::iota(codes_.begin(), codes_.end(), 0);
}

void TagTallies::Add(const PredictionBatch& batch, ThreadPool& pool) {
  const std::vector<int32_t> slices = slices_.Number(batch.schema->slice_names);
  const size_t slices_a_row = batch.slices.size() / batch.rows();
  const size_t step = std::max<size_t>(256, (size_t{1} << 16U) / tags());
  JudgedTags judged;
  for (size_t begin = 0; begin < batch.rows(); begin += step) {
    JudgeTags(batch, begin, std::min(begin + step, batch.rows()), form_, pool, judged);
    const size_t count = judged.count;
    // As in Tallies, each tally is one task. Those of all tags are the longest, so they go first.
    const size_t of_all_tags = 1 + (form_.has_scores ? rankings_.size() - tags() : 0);
    pool.ParallelFor(of_all_tags + tags(), [&](size_t task) {
      if (task == 0) {
        for (size_t row = 0; row < count; ++row) weight_ += judged.WeightOf(row);
        for (size_t row = 0; row < judged.correct.size(); ++row) {
          all_right_ += judged.WeightOf(row) * judged.correct[row];
        }
        mistakes_.Add(judged, batch, begin, rows_, codes_);
        slices_.Add(judged, batch.slices.subspan(begin * slices_a_row, count * slices_a_row),
                    slices);
      } else if (task < of_all_tags) {
        rankings_.AddTo(tags() + task - 1, judged);
      } else {
        AddToTag(task - of_all_tags, judged);
      }
    });
  }
  rows_ += static_cast<int64_t>(batch.rows());
}

void TagTallies::AddToTag(size_t tag, const JudgedTags& judged) {
  const auto own = [&](const auto& values) {
    return std::span(values).subspan(tag * judged.count, judged.count);
  };
  const auto weights = judged.weights.first(form_.has_weights ? judged.count : 0);
  if (form_.has_predicted_tags) {
    const KnownCells answered(own(judged.answers), own(judged.positive), weights);
    answers_[tag].Add(answered.scores(), answered.positive(), answered.weights());
  }
  if (!form_.has_scores) return;
  const KnownCells scored(own(judged.scores), own(judged.positive), weights);
  counters_[tag].Add(scored.scores(), scored.positive(), scored.weights());
  const KnownCells ranked(own(judged.ranks), own(judged.positive), weights);
  rankings_.AddToClass(tag,
                       {ScoreMatrix::Of(ranked.scores(), 1), ranked.positive(), ranked.weights()});
}

void TagTallies::Merge(const TagTallies& other) {
  rows_ += other.rows_;
  weight_ += other.weight_;
  all_right_ += other.all_right_;
  for (size_t tag = 0; tag < tags(); ++tag) counters_[tag].Merge(other.counters_[tag]);
  for (size_t tag = 0; tag < answers_.size(); ++tag) answers_[tag].Merge(other.answers_[tag]);
  mistakes_.Merge(other.mistakes_, codes_);
  slices_.Merge(other.slices_);
  rankings_.Merge(other.rankings_);
}

void TagTallies::Transfer(Archive& archive) {
  archive(rows_, weight_, all_right_);
  for (ThresholdCounter& counter : counters_) counter.Transfer(archive);
  for (ThresholdCounter& counter : answers_) counter.Transfer(archive);
  mistakes_.Transfer(archive, 2 * tags());
  slices_.Transfer(archive);
  rankings_.Transfer(archive);
}

void TagTallies::DescribeTags(Evaluation& out) const {
  ThresholdCounter pooled(WithTagCut(thresholds_), form_.compared_type());
  const std::vector<double> thresholds = form_.has_scores ? thresholds_ : std::vector<double>();
  const std::vector<ThresholdCounter>& answers = form_.has_predicted_tags ? answers_ : counters_;
  ThresholdCounter all_answers = answers.front();
  for (size_t tag = 0; tag < tags(); ++tag) {
    pooled.Merge(counters_[tag]);
    if (tag > 0) all_answers.Merge(answers[tag]);
    ClassFigures& figures = out.per_class[tag];
    SetRates(answers[tag].At(kTagCut), form_.has_answers, figures);
    Slice& view = out.by_class.emplace_back(Slice{out.classes[tag], rows_});
    view.thresholds = counters_[tag].Describe(form_.has_weights);
    view.thresholds.resize(thresholds.size());
    if (out.bounded || !form_.has_scores) continue;
    view.areas = {figures.average_precision, figures.roc_auc};
    view.ranking = {out.rankings, &out.rankings->of_class(tag)};
  }
  // The tags of a row are not independent, so counts that pool them have no intervals.
  for (const double threshold : thresholds)
    out.thresholds.push_back({threshold, pooled.At(threshold)});
  for (Slice& slice : out.slices) {
    for (ThresholdFigures& at : slice.thresholds) at = {at.threshold, at.outcomes};
  }
  MultilabelFigures& figures = out.multilabel.emplace();
  figures.micro = {.average_precision = out.areas.average_precision,
                   .roc_auc = out.areas.roc_auc,
                   .average_precision_bounds = out.average_precision_bounds,
                   .roc_auc_bounds = out.roc_auc_bounds};
  const WeightedOutcomes pairs = all_answers.At(kTagCut);
  figures.has_predicted_tags = form_.has_predicted_tags;
  SetRates(pairs, form_.has_answers, figures.micro);
  if (!form_.has_answers) return;
  figures.subset_accuracy = all_right_ / weight_;
  figures.hamming_loss = (pairs.false_positives + pairs.false_negatives) / pairs.rows();
}

void TagTallies::DescribeMistakes(Evaluation& out) const {
  out.mistakes = mistakes_.Renumbered(codes_);
  for (Mistake& mistake : out.mistakes) {
    const int32_t tag = mistake.label / 2;
    const bool was_missed = mistake.label % 2 == 1;
    mistake.label = was_missed ? tag : -1;
    mistake.prediction = was_missed ? -1 : tag;
  }
}

void TagTallies::Describe(ThreadPool& pool, Evaluation& out) && {
  if (!(weight_ > 0)) throw Error("All weights are 0, so there is nothing to measure.");
  out.rows = rows_;
  out.score_kind = form_.score_kind;
  out.score_type = form_.compared_type();
  out.weighted_rows = form_.has_weights;
  out.view = form_.view;
  out.classes = form_.scored_classes;
  out.per_class.resize(tags());
  out.slices = std::move(slices_).Describe(pool);
  rankings_.Describe(pool, out);
  out.rankings = std::make_shared<const CurveTally>(std::move(rankings_));
  DescribeTags(out);
  DescribeMistakes(out);
  AverageOverClasses(out);
  out.balanced_accuracy = kUndefined;
  AddWarnings(form_, 0, out);
  if (!form_.has_answers) {
    out.warnings.emplace_back(
        "Raw scores predict no tags, so only the areas and the counts at thresholds are known.");
  }
}

}  // namespace neural::metrics
