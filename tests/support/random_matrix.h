#pragma once

#include <algorithm>
#include <cmath>

#include "neural/core/random.h"
#include "neural/core/tensor.h"
#include "support/normal.h"

namespace neural::testing {

// Normal draws, of which about `density` are kept. Rows have the least padding that kernels allow,
// filled with NaN, so that using it shows in a result and passing it shows under a sanitizer.
class RandomMatrix {
 public:
  RandomMatrix(size_t rows, size_t columns, Random& random, double density = 1)
      : values_({rows, (columns + 15) / 16 * 16}), columns_(columns) {
    std::ranges::fill(values_.values(), NAN);
    for (size_t row = 0; row < rows; ++row) {
      for (float& value : view().Row(row)) value = random.Uniform() < density ? Normal(random) : 0;
    }
  }

  MatrixView<float> view() { return values_.view().Columns(0, columns_); }
  float& operator()(size_t row, size_t column) { return values_(row, column); }

 private:
  Tensor values_;
  size_t columns_;
};

}  // namespace neural::testing
