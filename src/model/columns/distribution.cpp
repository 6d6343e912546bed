#include "model/columns/distribution.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "kernels/sort.h"

namespace neural::data {
namespace {

// For the middle and the spread, one value counts as at most this share of the rows.
constexpr double kLargestShareOfOneValue = 1.0 / 32;

// With fewer rows beside the commonest value, a spread would be noise.
constexpr size_t kFewestRowsForASpread = 20;

constexpr double kDeviationPerMedianDistance = 1.4826;  // As in a normal distribution.

// An outlier lies this many times as far from the middle as any ordinary value.
constexpr double kOutlierGap = 5;

}  // namespace

Distribution::Distribution(MatrixView<const float> column, std::span<const size_t> rows,
                           size_t most_rows) {
  const size_t sampled = std::min(rows.size(), most_rows);
  std::vector<uint32_t> keys;
  keys.reserve(sampled);
  for (size_t i = 0; i < sampled; ++i) {
    const float value = column(rows[i * rows.size() / sampled], 0);
    if (!std::isnan(value)) keys.push_back(kernels::ToSortKey(value));
  }
  if (keys.empty()) return;
  kernels::SortKeys(keys);
  for (size_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || keys[i] != keys[i - 1]) values_.push_back({kernels::FromSortKey<float>(keys[i])});
    values_.back().rows += 1;
  }
  rows_ = keys.size();
  median_ = kernels::FromSortKey<float>(keys[rows_ / 2]);

  const auto all = static_cast<double>(rows_);
  const double most_rows_of_one = std::max(1.0, all * kLargestShareOfOneValue);
  middle_ = median_;
  rows_beside_commonest_ =
      static_cast<size_t>(all - std::ranges::max(values_, {}, &Value::rows).rows);
  if (rows_beside_commonest_ < kFewestRowsForASpread) return;
  middle_ = MedianOf(values_, most_rows_of_one);
  spread_ = SpreadAboutMiddle(most_rows_of_one);
}

float Distribution::MedianOf(std::span<const Value> values, double most_rows_of_one) {
  double left = 0;
  for (const Value& value : values) left += std::min(value.rows, most_rows_of_one) / 2;
  for (const Value& value : values) {
    left -= std::min(value.rows, most_rows_of_one);
    if (left <= 0) return value.value;
  }
  return values.back().value;
}

double Distribution::SpreadAboutMiddle(double most_rows_of_one) const {
  std::vector<Value> distances;
  for (const auto& [value, rows] : values_) {
    if (value != middle_) distances.push_back({std::abs(value - middle_), rows});
  }
  const auto first_above =
      distances.begin() +
      (std::ranges::lower_bound(values_, middle_, {}, &Value::value) - values_.begin());
  std::reverse(distances.begin(), first_above);
  std::ranges::inplace_merge(distances, first_above, {}, &Value::value);
  return kDeviationPerMedianDistance * MedianOf(distances, most_rows_of_one);
}

std::vector<float> Distribution::Quantiles(size_t bins) const {
  if (values_.empty() || bins == 0) return {};
  // A very common value takes only one of the quantiles, and leaves the others to the rarer values.
  const double most_rows_of_one = std::max(1.0, static_cast<double>(rows_) / bins);
  double all = 0;
  for (const Value& value : values_) all += std::min(value.rows, most_rows_of_one);
  std::vector<float> quantiles;
  double passed = 0;
  size_t next = 0;
  for (const Value& value : values_) {
    passed += std::min(value.rows, most_rows_of_one);
    const auto reached = static_cast<size_t>(passed / all * static_cast<double>(bins));
    if (reached >= next) quantiles.push_back(value.value);
    next = reached + 1;
  }
  return quantiles;
}

double Distribution::TailWeight(float end) const {
  constexpr size_t kRowsOfTail = 11;
  const bool upwards = end > median_;
  std::vector<double> distances;  // Descending.
  for (size_t i = 0; i < values_.size() && distances.size() < kRowsOfTail; ++i) {
    const auto [value, rows] = values_[upwards ? values_.size() - 1 - i : i];
    if (upwards ? value <= median_ : value >= median_) break;
    if (upwards ? value > end : value < end) continue;
    distances.resize(std::min(distances.size() + static_cast<size_t>(rows), kRowsOfTail),
                     std::abs(static_cast<double>(value) - median_));
  }
  if (distances.size() < 2) return 1;
  double sum = 0;
  for (const double distance : distances) sum += std::log(distance / distances.back());
  return std::min(1.0, sum / static_cast<double>(distances.size() - 1));
}

std::vector<size_t> FindOutliers(MatrixView<const float> column, std::span<const size_t> rows,
                                 const Distribution& distribution) {
  if (distribution.spread() == 0) return {};
  const double near = kOutlierSpreads * distribution.spread();
  std::vector<std::pair<double, size_t>> far;
  double farthest_ordinary = 0;
  for (const size_t row : rows) {
    const double distance = std::abs(column(row, 0) - distribution.middle());
    if (distance > near) far.emplace_back(distance, row);
    if (distance <= near) farthest_ordinary = std::max(farthest_ordinary, distance);
  }
  std::ranges::sort(far);
  std::vector<size_t> outliers;
  for (const auto& [distance, row] : far) {
    if (distance > kOutlierGap * farthest_ordinary) {
      outliers.push_back(row);
    } else {
      farthest_ordinary = distance;
    }
  }
  std::ranges::sort(outliers);
  return outliers;
}

}  // namespace neural::data
