#pragma once

#include <cstddef>

#include "neural/core/matrix_view.h"
#include "neural/core/tensor.h"

namespace neural::nn {

// Owns a matrix, at first all zeros, whose rows each start on a cache line and are padded to whole
// lines. Kernels can then work in whole vectors; what they leave in the padding means nothing.
class PaddedMatrix {
 public:
  static constexpr size_t kLine = 16;  // Floats in a cache line.

  PaddedMatrix() = default;
  PaddedMatrix(size_t rows, size_t columns) : values_({rows, Stride(columns)}), columns_(columns) {}

  MatrixView<float> view() { return values_.view().Columns(0, columns_); }
  MatrixView<const float> view() const { return values_.view().Columns(0, columns_); }

 private:
  // An odd number of lines, so that a column spreads over all the sets of a cache.
  static size_t Stride(size_t columns) { return (((columns + kLine - 1) / kLine) | 1U) * kLine; }

  Tensor values_;
  size_t columns_ = 0;
};

}  // namespace neural::nn
