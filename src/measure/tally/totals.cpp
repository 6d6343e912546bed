#include "measure/tally/totals.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <type_traits>

namespace neural::metrics {
namespace {

template <typename Value, typename Term = std::identity>
double WeightedSum(const JudgedRows& rows, const std::vector<Value>& values, Term term = {}) {
  if (rows.weights.empty()) {
    // Counts are as exact in integers, which add a vector at a time.
    std::conditional_t<std::is_integral_v<Value>, int64_t, double> sum = 0;
    for (const Value value : values) sum += term(value);
    return static_cast<double>(sum);
  }
  double sum = 0;
  for (size_t row = 0; row < values.size(); ++row) {
    // A row of weight 0 counts for nothing, even where its loss is infinite.
    if (rows.weights[row] > 0) sum += rows.weights[row] * term(values[row]);
  }
  return sum;
}

template <size_t kCount>
void AddEach(std::array<double, kCount>& sums, const std::array<double, kCount>& more) {
  for (size_t i = 0; i < kCount; ++i) sums[i] += more[i];
}

}  // namespace

void Totals::Add(const JudgedRows& rows, const Form& form) {
  sums_[kWeight] += WeightedSum(rows, rows.positive, [](uint8_t /*any*/) { return 1; });
  sums_[kRight] += WeightedSum(rows, rows.correct);
  sums_[kTop2] += WeightedSum(rows, rows.place, [](int32_t place) { return int{place < 2}; });
  sums_[kTop5] += WeightedSum(rows, rows.place, [](int32_t place) { return int{place < 5}; });
  sums_[kLogLoss] += WeightedSum(rows, rows.log_loss);
  sums_[kBrier] += WeightedSum(rows, rows.brier);
  sums_[kSumsToOne] += WeightedSum(rows, rows.sums_to_one);
  if (!form.has_probabilities()) return;

  const auto bins = static_cast<int>(bins_.size());
  for (size_t row = 0; row < rows.count; ++row) {
    // Bins are (lower, upper]: a confidence on an edge belongs to the bin below.
    const double scaled = rows.confidence[row] * bins;
    const auto whole = static_cast<int>(scaled);
    const int bin = std::clamp(whole - static_cast<int>(whole == scaled), 0, bins - 1);
    const double weight = rows.WeightOf(row);
    AddEach(bins_[bin], {weight, weight * rows.correct[row], weight * rows.confidence[row]});
  }
}

void Totals::Merge(const Totals& other) {
  AddEach(sums_, other.sums_);
  for (size_t bin = 0; bin < bins_.size(); ++bin) AddEach(bins_[bin], other.bins_[bin]);
}

void Totals::Transfer(Archive& archive) {
  archive.Bytes(std::span<double>(sums_));
  archive.Bytes(std::span(bins_));
}

double Totals::unnormalised_share(const Form& form) const {
  const bool applies = form.layout == Layout::kScorePerClass && form.has_probabilities();
  return applies ? 1 - sums_[kSumsToOne] / weight() : 0;
}

void Totals::Describe(const Form& form, Evaluation& out) const {
  const auto mean = [this](Sum sum) { return sums_[sum] / weight(); };
  if (form.has_answers) out.accuracy = mean(kRight);
  if (form.layout == Layout::kScorePerClass) out.top_k = {{2, mean(kTop2)}, {5, mean(kTop5)}};
  if (!form.has_probabilities()) return;
  if (!form.scored_classes.empty()) {
    out.log_loss = mean(kLogLoss);
    out.brier = mean(kBrier);
  }
  double gap = 0;
  for (size_t i = 0; i < bins_.size(); ++i) {
    const auto [rows, right, confidence] = bins_[i];
    gap += std::abs(right - confidence);
    out.calibration.push_back({Ratio(i, bins_.size()), Ratio(i + 1, bins_.size()), rows,
                               Ratio(confidence, rows), Ratio(right, rows)});
  }
  out.ece = gap / weight();
}

}  // namespace neural::metrics
