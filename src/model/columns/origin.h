#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "neural/core/matrix_view.h"

// A float has seven digits, so Unix times within a minute would all be one number. Such a column is
// counted from an origin among its values.
namespace neural::data {

// The median of the numbers that are not NaN; 0 for none.
double MiddleOf(std::span<const double> numbers);

// Fills the one column of `values` with the numbers less the origin.
void WriteFromOrigin(std::span<const double> numbers, double origin, MatrixView<float> values);

// Is shown each number of a column as it is read, and keeps them while they may need an origin.
class OriginFinder {
 public:
  void Add(double number) {
    if (!keeps_numbers_) return;
    numbers_.push_back(number);
    if (numbers_.size() == next_look_) DropUnlessNarrow();
  }

  void Add(std::span<const double> numbers) {
    for (size_t i = 0; i < numbers.size() && keeps_numbers_; ++i) Add(numbers[i]);
  }

  double Origin() const;  // 0 where the column needs none.

  // Returns the origin. Unless that is 0, it rewrites `values`, the column as floats.
  double Finish(MatrixView<float> values) const;

 private:
  void DropUnlessNarrow();

  std::vector<double> numbers_;
  size_t next_look_ = 64;
  bool keeps_numbers_ = true;
};

}  // namespace neural::data
