#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "neural/core/matrix_view.h"

namespace neural::data {

// Sums are taken about the first value, so that a large mean does not cancel a small spread.
class ColumnMoments {
 public:
  void Add(float value) {
    if (std::isnan(value)) return;
    if (count_ == 0) origin_ = value;
    const double offset = value - origin_;
    count_ += 1;
    sum_ += offset;
    squares_ += offset * offset;
    lowest_ = std::min(lowest_, value);
    highest_ = std::max(highest_, value);
  }

  double count() const { return count_; }
  double mean() const { return count_ == 0 ? 0 : origin_ + sum_ / count_; }
  double deviation() const {
    return count_ == 0 ? 0 : std::sqrt(std::max(0.0, squares_ - sum_ * sum_ / count_) / count_);
  }
  float lowest() const { return lowest_; }
  float highest() const { return highest_; }

 private:
  double origin_ = 0;
  double count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
  float lowest_ = std::numeric_limits<float>::infinity();
  float highest_ = -std::numeric_limits<float>::infinity();
};

inline std::vector<ColumnMoments> MomentsOfColumns(MatrixView<const float> values,
                                                   std::span<const size_t> rows) {
  std::vector<ColumnMoments> moments(values.columns());
  for (const size_t row : rows) {
    for (size_t i = 0; i < moments.size(); ++i) moments[i].Add(values(row, i));
  }
  return moments;
}

}  // namespace neural::data
