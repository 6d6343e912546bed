#pragma once

#include <string_view>

#include "neural/core/matrix_view.h"
#include "neural/core/panel_view.h"

// Kernels that take a MatrixView work in whole vectors. Each row must be followed by padding up to
// a multiple of 16 floats, which they may read and, in an output, overwrite.
namespace neural::kernels {

template <typename View>
struct Factor {
  View values;
  bool transposed = false;
};

using LeftFactor = Factor<MatrixView<const float>>;
using RightFactor = Factor<PanelView<const float>>;  // All panels but the last are whole lines.

// out = bias + left x right, where `bias` is one row, or null for none.
//
// Each sum takes its terms in order, one multiply-add each, and may skip those where `left` is
// zero. So while `right` is finite, a value's bits do not depend on how the work is divided.
void Multiply(LeftFactor left, RightFactor right, const float* bias, MatrixView<float> out);

// The name of the SIMD target that kernels run on.
std::string_view TargetName();

}  // namespace neural::kernels
