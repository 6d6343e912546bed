#include "measure/tally/mistakes.h"

#include <algorithm>
#include <tuple>

#include "core/row_unit.h"

namespace neural::metrics {
namespace {

Mistake WithClassNumbers(Mistake mistake, std::span<const int32_t> numbers) {
  const bool has_classes = !numbers.empty();
  mistake.label = has_classes ? numbers[mistake.label] : -1;
  mistake.prediction = has_classes ? numbers[mistake.prediction] : -1;
  return mistake;
}

}  // namespace

void Mistakes::Offer(Mistake mistake) {
  const auto comes_first = [](const Mistake& left, const Mistake& right) {
    return std::tie(right.confidence, left.id, left.source, left.line) <
           std::tie(left.confidence, right.id, right.source, right.line);
  };
  const auto place = std::ranges::upper_bound(worst_, mistake, comes_first);
  worst_.insert(place, std::move(mistake));
  if (worst_.size() > limit_) worst_.pop_back();
}

void Mistakes::Add(const JudgedRows& rows, const PredictionBatch& batch, size_t begin,
                   int64_t rows_before, std::span<const int32_t> numbers) {
  if (limit_ == 0) return;
  for (size_t row = 0; row < rows.confidence.size(); ++row) {
    const double confidence = rows.confidence[row];
    if (worst_.size() == limit_ && confidence < worst_.back().confidence) continue;
    if (rows.correct[row] != 0 || rows.WeightOf(row) == 0) continue;
    const auto position = static_cast<int64_t>(begin + row);
    const int64_t line = batch.lines.empty() ? rows_before + position + 1 : batch.lines[position];
    Offer(WithClassNumbers({batch.source, line, rows.labels[row], rows.predictions[row], confidence,
                            std::string(batch.ids == nullptr ? "" : (*batch.ids)[position]),
                            std::string(RowUnit(batch))},
                           numbers));
  }
}

void Mistakes::Merge(const Mistakes& other, std::span<const int32_t> numbers) {
  for (Mistake& mistake : other.Renumbered(numbers)) Offer(std::move(mistake));
}

void Mistakes::Transfer(Archive& archive, size_t classes) {
  worst_.resize(archive.Count(worst_.size(), 4 * sizeof(uint64_t)));
  for (Mistake& mistake : worst_) {
    archive(mistake.source, mistake.line, mistake.label, mistake.prediction, mistake.confidence);
    if (archive.version() >= 2) archive(mistake.id, mistake.unit);
    if (mistake.unit.empty()) mistake.unit = RowUnit(mistake.source);
    Archive::Require(classes == 0 || (static_cast<size_t>(mistake.label) < classes &&
                                      static_cast<size_t>(mistake.prediction) < classes));
  }
}

std::vector<Mistake> Mistakes::Renumbered(std::span<const int32_t> numbers) const {
  std::vector<Mistake> mistakes = worst_;
  for (Mistake& mistake : mistakes) mistake = WithClassNumbers(std::move(mistake), numbers);
  return mistakes;
}

}  // namespace neural::metrics
