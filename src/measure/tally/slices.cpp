#include "measure/tally/slices.h"

#include "core/text.h"
#include "measure/rows/known_cells.h"
#include "measure/tally/curve_tally.h"

namespace neural::metrics {
namespace {

// The values of some of `count` rows, from each run of `count` values. Nothing, where the form has
// no such values.
template <typename Values>
auto Pick(const Values& values, size_t count, std::span<const uint32_t> rows) {
  std::vector<typename Values::value_type> picked;
  picked.reserve(values.size() / count * rows.size());
  for (size_t run = 0; run < values.size(); run += count) {
    for (const uint32_t row : rows) picked.push_back(values[run + row]);
  }
  return picked;
}

}  // namespace

Slices::Tally::Tally(const Form& form, const EvaluationOptions& options)
    : counter(options.thresholds, form.compared_type()),
      ranking(form.has_scores && !options.bounded ? MakeRankingFor(form) : nullptr) {}

Slices::Tally::Tally(const Tally& other)
    : rows(other.rows),
      weight(other.weight),
      right(other.right),
      counter(other.counter),
      ranking(other.ranking ? other.ranking->Clone() : nullptr) {}

Slices::Slices(Form form, EvaluationOptions options)
    : form_(std::move(form)), options_(std::move(options)) {}

std::vector<int32_t> Slices::Number(std::span<const std::string> names) {
  std::vector<int32_t> numbers = names_.Number(names);
  while (tallies_.size() < names_.size()) tallies_.emplace_back(form_, options_);
  return numbers;
}

void Slices::Add(const JudgedRows& rows, std::span<const int32_t> slices,
                 std::span<const int32_t> numbers) {
  const size_t columns = slices.size() / rows.count;
  std::vector<int32_t> met;
  for (size_t i = 0; i < slices.size(); ++i) {
    std::vector<uint32_t>& waiting = tallies_[numbers[slices[i]]].waiting;
    if (waiting.empty()) met.push_back(numbers[slices[i]]);
    waiting.push_back(static_cast<uint32_t>(i / columns));
  }
  for (const int32_t number : met) {
    Tally& tally = tallies_[number];
    const std::span<const uint32_t> own = tally.waiting;
    tally.rows += std::ssize(own);
    for (const size_t row : own) {
      tally.weight += rows.WeightOf(row);
      if (form_.has_answers) tally.right += rows.WeightOf(row) * rows.correct[row];
    }
    const auto positive = Pick(rows.positive, rows.count, own);
    const auto weights = Pick(rows.weights, rows.count, own);
    const auto scores = Pick(rows.scores, rows.count, own);
    const KnownCells scored(scores, positive, weights);
    tally.counter.Add(scored.scores(), scored.positive(), scored.weights());
    if (tally.ranking) {
      const auto ranks = Pick(rows.ranks, rows.count, own);
      const KnownCells ranked(ranks, positive, weights);
      tally.ranking->Add(
          {ScoreMatrix::Of(ranked.scores(), 1), ranked.positive(), ranked.weights()});
    }
    tally.waiting.clear();
  }
}

void Slices::Merge(const Slices& other) {
  const std::vector<int32_t> numbers = Number(other.names_.names());
  for (size_t slice = 0; slice < numbers.size(); ++slice) {
    Tally& tally = tallies_[numbers[slice]];
    const Tally& more = other.tallies_[slice];
    tally.rows += more.rows;
    tally.weight += more.weight;
    tally.right += more.right;
    tally.counter.Merge(more.counter);
    if (tally.ranking) tally.ranking->Merge(*more.ranking);
  }
}

void Slices::Transfer(Archive& archive) {
  names_.Transfer(archive);
  for (size_t slice = 0; slice < names_.size(); ++slice) {
    Tally& tally = archive.reading() ? tallies_.emplace_back(form_, options_) : tallies_[slice];
    archive(tally.rows, tally.weight, tally.right);
    tally.counter.Transfer(archive);
    if (tally.ranking) tally.ranking->Transfer(archive);
  }
}

std::vector<Slice> Slices::Describe(ThreadPool& pool) && {
  std::vector<Slice> slices(tallies_.size());
  pool.ParallelFor(slices.size(), [&](size_t index) {
    Tally& tally = tallies_[index];
    Slice& slice = slices[index] = {names_.names()[index], tally.rows};
    for (const std::string& column : form_.slice_columns) {
      if (slice.name.starts_with(column + '=') && column.size() > slice.column.size())
        slice.column = column;
    }
    if (form_.has_answers) slice.accuracy = Ratio(tally.right, tally.weight);
    if (form_.has_scores) slice.thresholds = tally.counter.Describe(form_.has_weights);
    if (tally.ranking) {
      tally.ranking->Sort();
      slice.areas = tally.ranking->ComputeAreas().areas;
      slice.ranking = std::move(tally.ranking);
    }
  });
  std::erase_if(slices, [](const Slice& slice) { return slice.rows == 0; });
  std::ranges::sort(slices, NaturalLess, &Slice::name);
  return slices;
}

}  // namespace neural::metrics
