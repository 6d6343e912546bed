#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "neural/metrics/threshold.h"

namespace neural::metrics {

// What certifying needs of each row. A list that does not apply is empty.
struct HeldRows {
  std::vector<double> scores;
  std::vector<uint8_t> positive;
  std::vector<double> weights;
  std::vector<int32_t> answers;  // The predicted class, in the top1 view.
  std::vector<int32_t> slices;
  std::vector<uint64_t> groups;  // Hashes of their names.

  size_t size() const { return scores.size(); }
  HeldRows Pick(std::span<const size_t> rows) const;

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
