#include "metrics/tallies.h"

#include "core/text.h"
#include "metrics/class_averages.h"
#include "metrics/warnings.h"

namespace neural::metrics {

Tallies::Tallies(const Form& form, const EvaluationOptions& options)
    : reading_(form, options),
      totals_(options.bins),
      counter_(options.thresholds, form.compared_type()),
      // Beside one raw score, a given answer has no confidence.
      mistakes_(form.layout == Layout::kOneScore && !form.has_probabilities() ? 0
                                                                              : options.mistakes),
      slices_(form, options),
      rankings_(reading_, options.bounded) {
  classes_.Number(form.scored_classes);
}

void Tallies::Add(const PredictionBatch& batch, ThreadPool& pool) {
  const std::vector<int32_t> classes = classes_.Number(batch.schema->classes);
  const std::vector<int32_t> slices = slices_.Number(batch.schema->slice_names);
  // Few enough rows at a time to stay in cache between being judged and being added up.
  const size_t step = std::max<size_t>(256, (size_t{1} << 16U) / (batch.scores.columns + 6));
  JudgedRows judged;
  for (size_t begin = 0; begin < batch.rows(); begin += step) {
    JudgeRange(batch, begin, std::min(begin + step, batch.rows()), reading_, pool, judged);
    // Each tally is one task and sees the rows in order, so no sum depends on the thread count.
    constexpr size_t kOtherTallies = 3;
    pool.ParallelFor(kOtherTallies + rankings_.size(), [&](size_t task) {
      if (task == 0) {
        totals_.Add(judged, reading_);
      } else if (task == 1) {
        counter_.Add(judged.scores, judged.positive, judged.weights);
        if (!classes.empty()) confusion_.Add(judged, classes);
      } else if (task == 2) {
        mistakes_.Add(judged, batch, begin, rows_, classes);
        if (reading_.has_slices) slices_.Add(judged, batch.slices.subspan(begin), slices);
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
}

std::vector<int32_t> Tallies::OrderClasses(Evaluation& out) const {
  out.classes = classes_.names();
  if (!reading_.classes_are_ordered || !reading_.scored_classes.empty()) {
    std::sort(out.classes.begin() + std::ssize(reading_.scored_classes), out.classes.end(),
              NaturalLess);
  }
  NameIndex ordered;
  ordered.Number(out.classes);
  return ordered.Number(classes_.names());
}

void Tallies::Describe(ThreadPool& pool, Evaluation& out) && {
  if (!(totals_.weight() > 0)) throw Error("All weights are 0, so there is nothing to measure.");
  out.rows = rows_;
  out.score_kind = reading_.score_kind;
  out.score_type = reading_.compared_type();
  out.weighted_rows = reading_.has_weights;
  out.view = reading_.view;
  if (out.view == View::kClass) out.positive = reading_.scored_classes[reading_.positive_class];

  const std::vector<int32_t> places = OrderClasses(out);
  totals_.Describe(reading_, out);
  if (reading_.has_scores) out.thresholds = counter_.Describe(reading_.has_weights);
  if (!places.empty()) confusion_.Describe(places, reading_.has_answers, out);
  out.mistakes = mistakes_.Renumbered(places);
  out.slices = slices_.Describe(pool);
  rankings_.Describe(pool, out);
  out.rankings = std::make_shared<const Rankings>(std::move(rankings_));
  AverageOverClasses(out);
  AddWarnings(reading_, totals_.unnormalised_share(reading_), out);
}

}  // namespace neural::metrics
