#include "measure/tally/confusion.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace neural::metrics {
namespace {

void SortCells(std::vector<ConfusionCell>& cells) {
  std::ranges::sort(
      cells, {}, [](const ConfusionCell& cell) { return std::tuple(cell.label, cell.prediction); });
}

// Matthews correlation, for any number of classes.
double MatthewsCorrelation(double right, std::span<const double> labelled,
                           std::span<const double> predicted) {
  // sum(a) sum(b) - a.b, in a form that is exactly 0 for a single class.
  const auto pairs_that_differ = [](std::span<const double> left, std::span<const double> other) {
    const double total = std::accumulate(other.begin(), other.end(), 0.0);
    double pairs = 0;
    for (size_t i = 0; i < left.size(); ++i) pairs += left[i] * (total - other[i]);
    return pairs;
  };
  const double rows = std::accumulate(labelled.begin(), labelled.end(), 0.0);
  const double by_chance =
      std::inner_product(labelled.begin(), labelled.end(), predicted.begin(), 0.0);
  return Ratio(right * rows - by_chance, std::sqrt(pairs_that_differ(labelled, labelled) *
                                                   pairs_that_differ(predicted, predicted)));
}

}  // namespace

void Confusion::AddCell(int32_t label, int32_t predicted, double rows) {
  cells_[static_cast<uint64_t>(label) << 32U | static_cast<uint32_t>(predicted)] += rows;
}

std::vector<ConfusionCell> Confusion::Cells() const {
  std::vector<ConfusionCell> cells;
  for (const auto& [key, rows] : cells_) {
    if (rows > 0)
      cells.push_back({static_cast<int32_t>(key >> 32U), static_cast<int32_t>(key), rows});
  }
  SortCells(cells);
  return cells;
}

void Confusion::Add(const JudgedRows& rows, std::span<const int32_t> numbers) {
  const size_t classes = numbers.size();
  // Rows without an answer stand in the first column, to be counted as support.
  const auto answer = [&rows](size_t row) { return std::max(rows.predictions[row], 0); };
  if (classes * classes > rows.count) {
    for (size_t row = 0; row < rows.count; ++row) {
      AddCell(numbers[rows.labels[row]], numbers[answer(row)], rows.WeightOf(row));
    }
    return;
  }
  // With few classes, a plain matrix first saves a hash lookup a row.
  std::vector<double> matrix(classes * classes);
  for (size_t row = 0; row < rows.count; ++row) {
    matrix[rows.labels[row] * classes + answer(row)] += rows.WeightOf(row);
  }
  for (size_t i = 0; i < matrix.size(); ++i) {
    if (matrix[i] > 0) AddCell(numbers[i / classes], numbers[i % classes], matrix[i]);
  }
}

void Confusion::Merge(const Confusion& other, std::span<const int32_t> numbers) {
  for (const ConfusionCell& cell : other.Cells()) {
    AddCell(numbers[cell.label], numbers[cell.prediction], cell.rows);
  }
}

void Confusion::Transfer(Archive& archive, size_t classes) {
  std::vector<ConfusionCell> cells = Cells();
  cells.resize(archive.Count(cells.size(), sizeof(ConfusionCell)));
  for (ConfusionCell& cell : cells) {
    archive(cell.label, cell.prediction, cell.rows);
    Archive::Require(static_cast<size_t>(cell.label) < classes &&
                     static_cast<size_t>(cell.prediction) < classes);
    if (archive.reading()) AddCell(cell.label, cell.prediction, cell.rows);
  }
}

void Confusion::Describe(std::span<const int32_t> numbers, bool has_answers,
                         Evaluation& out) const {
  std::vector<ConfusionCell> cells = Cells();
  std::vector<double> labelled(numbers.size());
  std::vector<double> predicted(numbers.size());
  std::vector<double> right(numbers.size());
  for (ConfusionCell& cell : cells) {
    cell = {numbers[cell.label], numbers[cell.prediction], cell.rows};
    labelled[cell.label] += cell.rows;
    predicted[cell.prediction] += cell.rows;
    if (cell.label == cell.prediction) right[cell.label] = cell.rows;
  }
  out.per_class.resize(numbers.size());
  for (size_t i = 0; i < numbers.size(); ++i) out.per_class[i].support = labelled[i];
  out.baseline_accuracy =
      Ratio(std::ranges::max(labelled), std::accumulate(labelled.begin(), labelled.end(), 0.0));
  if (!has_answers) return;

  for (size_t i = 0; i < numbers.size(); ++i) {
    out.per_class[i].precision = Ratio(right[i], predicted[i]);
    out.per_class[i].recall = Ratio(right[i], labelled[i]);
    out.per_class[i].f1 = Ratio(2 * right[i], labelled[i] + predicted[i]);
  }
  out.mcc =
      MatthewsCorrelation(std::accumulate(right.begin(), right.end(), 0.0), labelled, predicted);
  SortCells(cells);
  out.confusion = std::move(cells);
}

}  // namespace neural::metrics
