#include "measure/tally/tallies.h"

#include "core/text.h"
#include "measure/tally/class_averages.h"
#include "measure/tally/warnings.h"

namespace neural::metrics {

Tallies::Tallies(const Form& form, const EvaluationOptions& options)
    : form_(form, options),
      totals_(options.bins),
      counter_(options.thresholds, form.compared_type()),
      // Beside one raw score, a given answer has no confidence.
      mistakes_(form.layout == Layout::kOneScore && !form.has_probabilities() ? 0
                                                                              : options.mistakes),
      slices_(form, options),
      rankings_(form_, options.bounded) {
  classes_.Number(form.scored_classes);
  // Of two classes, the class view's own counts already tell what becomes of each.
  const bool tells_more = form_.view == View::kTop1 || form.scored_classes.size() > 2;
  if (options.by_class && form.has_scores && tells_more) by_class_.emplace(form, options);
}

void Tallies::Add(const PredictionBatch& batch, ThreadPool& pool) {
  const std::vector<int32_t> classes = classes_.Number(batch.schema->classes);
  const std::vector<int32_t> slices = slices_.Number(batch.schema->slice_names);
  const auto parts = by_class_ ? by_class_->Number(batch.schema->classes) : std::vector<int32_t>();
  const size_t slices_a_row = batch.slices.size() / batch.rows();
  // Few enough rows at a time to stay in cache between being judged and being added up. Not
  // a power of two, at which the classes' scores would all compete for the same cache lines.
  const size_t step = std::max<size_t>(256, (size_t{1} << 16U) / (batch.scores.columns + 6)) | 8U;
  JudgedRows judged;
  for (size_t begin = 0; begin < batch.rows(); begin += step) {
    JudgeRange(batch, begin, std::min(begin + step, batch.rows()), form_, pool, judged);
    // Each tally is one task and sees the rows in order, so no sum depends on the thread count.
    constexpr size_t kOtherTallies = 4;
    pool.ParallelFor(kOtherTallies + rankings_.size(), [&](size_t task) {
      if (task == 0) {
        totals_.Add(judged, form_);
      } else if (task == 1) {
        counter_.Add(judged.scores, judged.positive, judged.weights);
        if (!classes.empty()) confusion_.Add(judged, classes);
      } else if (task == 2) {
        mistakes_.Add(judged, batch, begin, rows_, classes);
        slices_.Add(judged, batch.slices.subspan(begin * slices_a_row, judged.count * slices_a_row),
                    slices);
      } else if (task == 3) {
        if (parts.empty()) return;
        by_class_->Add(judged, form_.view == View::kTop1 ? judged.predictions : judged.labels,
                       parts);
      } else {
        rankings_.AddTo(task - kOtherTallies, judged);
      }
    });
  }
  rows_ += static_cast<int64_t>(batch.rows());
}

void Tallies::Merge(const Tallies& other) {
  const std::vector<int32_t> classes = classes_.Number(other.classes_.names());
  rows_ += other.rows_;
  totals_.Merge(other.totals_);
  counter_.Merge(other.counter_);
  confusion_.Merge(other.confusion_, classes);
  mistakes_.Merge(other.mistakes_, classes);
  slices_.Merge(other.slices_);
  rankings_.Merge(other.rankings_);
  if (by_class_) by_class_->Merge(*other.by_class_);
}

void Tallies::Transfer(Archive& archive) {
  archive(rows_);
  classes_.Transfer(archive);
  totals_.Transfer(archive);
  counter_.Transfer(archive);
  confusion_.Transfer(archive, classes_.size());
  mistakes_.Transfer(archive, classes_.size());
  slices_.Transfer(archive);
  rankings_.Transfer(archive);
  if (by_class_) by_class_->Transfer(archive);
}

std::vector<int32_t> Tallies::OrderClasses(Evaluation& out) const {
  out.classes = classes_.names();
  if (!form_.classes_are_ordered || !form_.scored_classes.empty()) {
    std::sort(out.classes.begin() + std::ssize(form_.scored_classes), out.classes.end(),
              NaturalLess);
  }
  NameIndex ordered;
  ordered.Number(out.classes);
  return ordered.Number(classes_.names());
}

void Tallies::Describe(ThreadPool& pool, Evaluation& out) && {
  if (!(totals_.weight() > 0)) throw Error("All weights are 0, so there is nothing to measure.");
  out.rows = rows_;
  out.score_kind = form_.score_kind;
  out.score_type = form_.compared_type();
  out.weighted_rows = form_.has_weights;
  out.view = form_.view;
  if (out.view == View::kClass) out.positive = form_.scored_classes[form_.positive_class];

  const std::vector<int32_t> places = OrderClasses(out);
  totals_.Describe(form_, out);
  if (form_.has_scores) out.thresholds = counter_.Describe(form_.has_weights);
  if (!places.empty()) confusion_.Describe(places, form_.has_answers, out);
  out.mistakes = mistakes_.Renumbered(places);
  out.slices = std::move(slices_).Describe(pool);
  if (by_class_) out.by_class = std::move(*by_class_).Describe(pool);
  rankings_.Describe(pool, out);
  out.rankings = std::make_shared<const CurveTally>(std::move(rankings_));
  AverageOverClasses(out);
  AddWarnings(form_, totals_.unnormalised_share(form_), out);
}

}  // namespace neural::metrics
