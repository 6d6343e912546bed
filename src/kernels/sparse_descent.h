#pragma once

#include <cstddef>

#include "kernels/update.h"
#include "neural/core/matrix_view.h"
#include "neural/core/panel_view.h"

namespace neural::kernels {

inline constexpr size_t kMostSparseDescentRows = 1024;

// Gives the bits of UpdateSgd by the gradient inputs^T x slopes, but never stores that gradient:
// each sum goes from its register into its weight, and the weights of an input that is zero in the
// whole batch are not even read, unless they decay. Matrices are padded as multiply.h describes.
//
// Returns false, with nothing done, where Multiply and UpdateSgd would be faster, and for more than
// kMostSparseDescentRows rows of weights.
bool TrySparseDescent(Descent descent, MatrixView<const float> inputs,
                      MatrixView<const float> slopes, PanelView<float> weights);

}  // namespace neural::kernels
