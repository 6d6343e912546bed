#include "certify/row_holder.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>
#include <utility>

#include "certify/calibration.h"
#include "certify/sampling.h"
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
  for (int32_t& number : numbers) number = place_of[number];
  return sorted;
}

}  // namespace

RowHolder::RowHolder(ViewedForm form, CertifyOptions options)
    : form_(std::move(form)), options_(std::move(options)) {
  policy_.scores = {.layout = form_.layout,
                    .score_kind = form_.score_kind,
                    .classes = form_.scored_classes,
                    .scored_class = form_.scored_class};
  if (form_.view == View::kClass) policy_.positive = form_.scored_classes[form_.positive_class];
  if (options_.per_class) policy_.split = policy::Split::kClass;
  if (options_.by) policy_.split = policy::Split::kColumn;
  policy_.by = options_.by.value_or("");
  policy_.plain_sample = !form_.has_weights && !options_.group;
}

void RowHolder::Add(const PredictionBatch& batch, std::span<const std::string_view> groups,
                    ThreadPool& pool) {
  const size_t first = rows_.size();
  Score(batch, pool);
  rows_.weights.insert(rows_.weights.end(), batch.weights.begin(), batch.weights.end());
  if (form_.layout == Layout::kConfidence) {
    const std::vector<int32_t> numbers = answer_names_.Number(batch.schema->classes);
    for (int32_t& answer : std::span(rows_.answers).subspan(first)) answer = numbers[answer];
  }
  if (options_.by) {
    const std::vector<int32_t> numbers = slice_names_.Number(batch.schema->slice_names);
    for (const int32_t slice : batch.slices) rows_.slices.push_back(numbers[slice]);
  }
  for (const std::string_view name : groups) rows_.groups.push_back(HashBytes(name));
  if (!options_.calibrate) return;
  columns_ = batch.scores.columns;
  const size_t count = batch.rows() * columns_;
  double* room = all_scores_.Room(count);
  batch.scores.CopyRows(0, batch.rows(), {room, count});
  all_scores_.SetEnd(room + count);
  for (const int32_t label : batch.labels) {
    labels_.push_back(label < std::ssize(form_.scored_classes) ? label : -1);
  }
}

void RowHolder::Score(const PredictionBatch& batch, ThreadPool& pool) {
  const size_t first = rows_.size();
  const size_t columns = batch.scores.columns;
  const bool has_classes = form_.layout != Layout::kCorrectness;
  const bool has_answers = has_classes && form_.view == View::kTop1;
  rows_.scores.resize(first + batch.rows());
  rows_.positive.resize(rows_.size());
  rows_.answers.resize(has_answers ? rows_.size() : 0);
  policy::Scores& kind = policy_.scores;
  kind.saved_prediction = has_answers && !kind.classes.empty() && !batch.predictions.empty();
  std::atomic<bool> overruled = overruled_;
  std::atomic<bool> far_outside = kind.unlike_probabilities;
  ForRunsOfRows(batch.rows(), columns, pool, [&](size_t begin, size_t end) {
    std::vector<double> scores((end - begin) * columns);
    batch.scores.CopyRows(begin, end, scores);
    if (kind.score_kind != ScoreKind::kProbability && !far_outside &&
        std::ranges::any_of(scores, [](double score) { return score < -1 || score > 2; })) {
      far_outside = true;
    }
    policy::RowScorer scorer(policy_, batch.scores.type);
    for (size_t row = begin; row < end; ++row) {
      const auto [answer, confidence] =
          scorer.Answer(std::span(scores).subspan((row - begin) * columns, columns),
                        batch.predictions.empty() ? -1 : batch.predictions[row]);
      rows_.scores[first + row] = confidence;
      rows_.positive[first + row] =
          static_cast<uint8_t>(batch.labels[row] == (has_classes ? answer : 1));
      if (has_answers) rows_.answers[first + row] = answer;
      if (kind.saved_prediction && !overruled && answer != scorer.Highest()) overruled = true;
    }
  });
  overruled_ = overruled;
  kind.unlike_probabilities = far_outside;
}

CertificationSample RowHolder::Finish(ThreadPool& pool) {
  // Later rows need no saved prediction where it only repeats the scores, or calibration redoes it.
  policy_.scores.saved_prediction = overruled_ && !options_.calibrate;
  CertificationSample sample{.policy = policy_, .answer_names = form_.scored_classes};
  if (form_.layout == Layout::kConfidence) {
    sample.answer_names = SortNames(answer_names_.names(), rows_.answers);
  }
  if (std::ranges::count(rows_.answers, -1) > 0) {
    std::ranges::replace(rows_.answers, -1, static_cast<int32_t>(sample.answer_names.size()));
    sample.answer_names.emplace_back("(a prediction with no score)");
  }
  sample.slice_names = SortNames(slice_names_.names(), rows_.slices);
  sample.given = std::move(rows_);
  sample.figures.rows = std::ssize(sample.given.scores);
  if (options_.calibrate) Calibrate(sample, pool);
  if (options_.group) {
    CountGroups(sample.given.groups, options_.group_cap, sample.figures);
    sample.drawn =
        sample.used().Pick(OneRowOfEachGroup(sample.used(), options_.group_cap, options_.seed));
  }
  sample.figures.rows_used = std::ssize(sample.used().scores);
  return sample;
}

std::vector<uint64_t> RowHolder::HashesOfRows(const CertificationSample& sample) const {
  const HeldRows& rows = sample.given;
  std::vector<uint64_t> hashes(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    uint64_t hash = HashPair(labels_[row], rows.slices.empty() ? 0 : rows.slices[row]);
    if (!rows.weights.empty()) hash = HashPair(hash, std::bit_cast<uint64_t>(rows.weights[row]));
    const auto scores = all_scores_.keys().subspan(row * columns_, columns_);
    // Hash the scores as float32 first, so that a float32 array and its CSV file give the same
    // order. The exact bits only break ties.
    uint64_t exact = 0;
    for (const double score : scores) {
      hash = HashPair(hash, std::bit_cast<uint32_t>(static_cast<float>(score)));
      exact = HashPair(exact, std::bit_cast<uint64_t>(score));
    }
    hashes[row] = (hash << 24U) | (exact >> 40U);
  }
  return hashes;
}

void RowHolder::Calibrate(CertificationSample& sample, ThreadPool& pool) const {
  const HeldRows& given = sample.given;
  const auto scores_of = [this](size_t row) {
    return all_scores_.keys().subspan(row * columns_, columns_);
  };
  const QuarterAndRest parts = DrawQuarter(HashesOfRows(sample), given.groups, options_.seed);
  const std::vector<size_t>& quarter = parts.quarter;
  const std::vector<size_t>& rest = parts.rest;
  sample.figures.calibration_rows = std::ssize(quarter);
  {
    CalibrationFit fit(form_.scored_classes.size());
    policy::RowScorer scorer(sample.policy, form_.score_type);
    for (const size_t row : quarter) {
      fit.Add(scorer.Logits(scores_of(row)), labels_[row],
              given.weights.empty() ? 1 : given.weights[row]);
    }
    sample.policy.calibration = fit.Fit(pool);
  }
  HeldRows& drawn = sample.drawn.emplace(given.Pick(rest));
  ForRunsOfRows(rest.size(), columns_, pool, [&](size_t begin, size_t end) {
    policy::RowScorer scorer(sample.policy, form_.score_type);
    for (size_t i = begin; i < end; ++i) {
      const auto [answer, confidence] = scorer.Answer(scores_of(rest[i]), -1);
      drawn.scores[i] = confidence;
      drawn.positive[i] = static_cast<uint8_t>(labels_[rest[i]] == answer);
      if (!drawn.answers.empty()) drawn.answers[i] = answer;
    }
  });
}

}  // namespace neural::metrics
