#include "certify/gathering/row_holder.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "certify/gathering/calibration.h"
#include "certify/sample/sampling.h"
#include "core/hash.h"
#include "core/text.h"
#include "policy/row_scorer.h"

namespace neural::metrics {
namespace {

// Calls work(begin, end) on runs of rows that fit the cache.
template <typename Work>
void ForRunsOfRows(size_t rows, size_t columns, ThreadPool& pool, const Work& work) {
  const size_t step = std::max<size_t>(64, 8192 / columns);
  pool.ParallelFor((rows + step - 1) / step,
                   [&](size_t task) { work(task * step, std::min(rows, (task + 1) * step)); });
}

// Sorts the names as people do, and renumbers the rows to match.
std::vector<std::string> SortNames(const std::vector<std::string>& names,
                                   std::vector<int32_t>& numbers) {
  std::vector<std::string> sorted = names;
  std::ranges::sort(sorted, NaturalLess);
  NameIndex places;
  places.Number(sorted);
  const std::vector<int32_t> place_of = places.Number(names);
  for (int32_t& number : numbers) number = number < 0 ? number : place_of[number];
  return sorted;
}

}  // namespace

RowHolder::RowHolder(ViewedForm form, const CertifyOptions& options)
    : form_(std::move(form)), has_slices_(options.by.has_value()), calibrates_(options.calibrate) {
  policy_.scores = {.layout = form_.layout,
                    .score_kind = form_.score_kind,
                    .classes = form_.scored_classes,
                    .scored_class = form_.scored_class};
  if (form_.view == View::kClass) policy_.positive = form_.scored_classes[form_.positive_class];
}

void RowHolder::Add(const PredictionBatch& batch, ThreadPool& pool) {
  const size_t first = rows_.size();
  Score(batch, pool);
  rows_.weights.insert(rows_.weights.end(), batch.weights.begin(), batch.weights.end());
  if (form_.layout == Layout::kConfidence) {
    const std::vector<int32_t> numbers = answer_names_.Number(batch.schema->classes);
    for (int32_t& answer : std::span(rows_.answers).subspan(first)) {
      if (answer >= 0) answer = numbers[answer];
    }
  }
  if (has_slices_) AddSlices(batch);
  if (!calibrates_) return;
  columns_ = batch.scores.columns;
  const size_t count = batch.rows() * columns_;
  double* room = all_scores_.Room(count);
  batch.scores.CopyRows(0, batch.rows(), {room, count});
  all_scores_.SetEnd(room + count);
  for (const int32_t label : batch.labels) {
    rows_.places.push_back(labels_.size());
    labels_.push_back(label < std::ssize(form_.scored_classes) ? label : -1);
  }
}

void RowHolder::AddSlices(const PredictionBatch& batch) {
  const std::vector<int32_t> numbers = slice_names_.Number(batch.schema->slice_names);
  const size_t first = rows_.slices.size();
  for (const int32_t slice : batch.slices) rows_.slices.push_back(numbers[slice]);
  const auto class_of = [&classes = batch.schema->classes](size_t index) {
    return index < classes.size() ? HashBytes(classes[index]) : index;
  };
  for (size_t row = 0; row < batch.rows() && by_label_.possible(); ++row) {
    const int32_t slice = rows_.slices[first + row];
    by_label_.Add(slice, class_of(batch.labels[row]));
    if (!batch.predictions.empty()) by_answer_.Add(slice, class_of(batch.predictions[row]));
  }
}

void RowHolder::Score(const PredictionBatch& batch, ThreadPool& pool) {
  const size_t first = rows_.size();
  const size_t columns = batch.scores.columns;
  const bool has_classes = form_.layout != Layout::kCorrectness;
  const bool judges_answers = form_.view == View::kTop1;
  const bool has_answers = has_classes && judges_answers;
  rows_.scores.resize(first + batch.rows());
  rows_.positive.resize(rows_.size());
  rows_.answers.resize(has_answers ? rows_.size() : 0);
  policy_.scores.saved_prediction =
      has_answers && !form_.scored_classes.empty() && !batch.predictions.empty();
  ForRunsOfRows(batch.rows(), columns, pool, [&](size_t begin, size_t end) {
    std::vector<double> scores((end - begin) * columns);
    batch.scores.CopyRows(begin, end, scores);
    policy::RowScorer scorer(policy_, batch.scores.type);
    for (size_t row = begin; row < end; ++row) {
      const auto [answer, confidence] =
          judges_answers && batch.has_failed(row)
              ? policy::Candidate{-1, 0}
              : scorer.Answer(std::span(scores).subspan((row - begin) * columns, columns),
                              batch.predictions.empty() ? -1 : batch.predictions[row]);
      rows_.scores[first + row] = confidence;
      rows_.positive[first + row] =
          static_cast<uint8_t>(batch.labels[row] == (has_classes ? answer : 1));
      if (has_answers) rows_.answers[first + row] = answer;
    }
  });
}

NamedRows RowHolder::Finish() {
  NamedRows named{.answer_names = form_.scored_classes};
  if (form_.layout == Layout::kConfidence) {
    named.answer_names = SortNames(answer_names_.names(), rows_.answers);
  }
  if (std::ranges::count(rows_.answers, -1) > 0) {
    std::ranges::replace(rows_.answers, -1, static_cast<int32_t>(named.answer_names.size()));
    named.answer_names.emplace_back("(a prediction with no score)");
  }
  named.slice_names = SortNames(slice_names_.names(), rows_.slices);
  named.rows = std::move(rows_);
  return named;
}

std::span<const double> RowHolder::ScoresAt(size_t place) const {
  return all_scores_.keys().subspan(place * columns_, columns_);
}

std::vector<uint64_t> RowHolder::HashesOfRows(const HeldRows& rows) const {
  std::vector<uint64_t> hashes(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    uint64_t hash = HashPair(labels_[rows.places[row]], rows.slices.empty() ? 0 : rows.slices[row]);
    if (!rows.weights.empty()) hash = HashPair(hash, std::bit_cast<uint64_t>(rows.weights[row]));
    // Hash the scores as float32 first, so that a float32 array and its CSV file give the same
    // order. The exact bits only break ties.
    uint64_t exact = 0;
    for (const double score : ScoresAt(rows.places[row])) {
      hash = HashPair(hash, std::bit_cast<uint32_t>(static_cast<float>(score)));
      exact = HashPair(exact, std::bit_cast<uint64_t>(score));
    }
    hashes[row] = (hash << 24U) | (exact >> 40U);
  }
  return hashes;
}

HeldRows RowHolder::Calibrate(const HeldRows& rows, const Groups& groups, uint64_t seed,
                              policy::Policy& policy, ThreadPool& pool) const {
  const QuarterAndRest parts = DrawQuarter(HashesOfRows(rows), groups, seed);
  {
    CalibrationFit fit(form_.scored_classes.size());
    policy::RowScorer scorer(policy, form_.score_type);
    for (const size_t row : parts.quarter) {
      if (!rows.undecidable.empty() && rows.undecidable[row] != 0) continue;
      fit.Add(scorer.Logits(ScoresAt(rows.places[row])), labels_[rows.places[row]],
              rows.weights.empty() ? 1 : rows.weights[row]);
    }
    policy.calibration = fit.Fit(pool);
  }
  HeldRows rest = rows.Pick(parts.rest);
  ForRunsOfRows(rest.size(), columns_, pool, [&](size_t begin, size_t end) {
    policy::RowScorer scorer(policy, form_.score_type);
    for (size_t row = begin; row < end; ++row) {
      const auto [answer, confidence] = scorer.Answer(ScoresAt(rest.places[row]), -1);
      rest.scores[row] = confidence;
      rest.positive[row] = static_cast<uint8_t>(labels_[rest.places[row]] == answer);
      if (!rest.answers.empty()) rest.answers[row] = answer;
    }
  });
  return rest;
}

}  // namespace neural::metrics
