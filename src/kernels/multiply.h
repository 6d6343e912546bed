#pragma once

#include <string_view>

#include "neural/core/matrix_view.h"

// Kernels that take a MatrixView work in whole vectors. Each row must be followed by padding up to
// a multiple of 16 floats, which they may read and, in an output, overwrite.
namespace neural::kernels {

struct Factor {
  MatrixView<const float> values;
  bool transposed = false;
};

inline Factor Transposed(MatrixView<const float> values) { return {values, true}; }

// out = bias + left x right, where `bias` is one row, or null for none.
//
// Each sum takes its terms in order, one multiply-add each, and may skip those where `left` is
// zero. So while `right` is finite, a value's bits do not depend on how the work is divided.
void Multiply(Factor left, Factor right, const float* bias, MatrixView<float> out);

// The name of the SIMD target that kernels run on.
std::string_view TargetName();

}  // namespace neural::kernels
