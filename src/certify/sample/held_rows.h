#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "certify/sample/row_keys.h"
#include "neural/metrics/threshold.h"

namespace neural::metrics {

// The values of these rows. A list that is empty, since it does not apply, stays so.
template <typename T>
std::vector<T> ValuesAt(const std::vector<T>& values, std::span<const size_t> rows) {
  std::vector<T> picked(values.empty() ? 0 : rows.size());
  for (size_t i = 0; i < picked.size(); ++i) picked[i] = values[rows[i]];
  return picked;
}

// What certifying needs of each row. A list that does not apply is empty.
struct HeldRows {
  std::vector<double> scores;
  std::vector<uint8_t> positive;
  std::vector<double> weights;
  std::vector<int32_t> answers;  // The predicted class, in the top1 view.
  std::vector<int32_t> slices;
  std::vector<uint8_t> undecidable;  // The row is unusual, or has no answer.
  std::vector<uint8_t> dear_right;
  std::vector<size_t> places;  // Among the rows as they were added. Only to calibrate.
  std::vector<Groups> groups;  // For each key.

  size_t size() const { return scores.size(); }
  HeldRows Pick(std::span<const size_t> rows) const;

  // The rows for which keeps(row) is true.
  template <typename Keeps>
  HeldRows Where(const Keeps& keeps) const {
    std::vector<size_t> rows;
    for (size_t row = 0; row < size(); ++row) {
      if (keeps(row)) rows.push_back(row);
    }
    return Pick(rows);
  }

  // The scores are of `type` and `kind`. When `bounded`, the curve has a point a bin.
  Curve ToCurve(ScoreType type, ScoreKind kind, bool bounded, ThreadPool& pool) const;
};

// The rows in order of key, which is under `keys`: those of key k are rows[starts[k]..starts[k+1]).
struct RowsByKey {
  RowsByKey(std::span<const int32_t> key_of_row, size_t keys);
  std::span<const size_t> Of(size_t key) const {
    return std::span(rows).subspan(starts[key], starts[key + 1] - starts[key]);
  }

  std::vector<size_t> starts;
  std::vector<size_t> rows;
};

}  // namespace neural::metrics
