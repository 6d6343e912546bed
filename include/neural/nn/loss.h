#pragma once

#include "neural/core/matrix_view.h"
#include "neural/core/tensor.h"

namespace neural::nn {

// Each row's exp(logit) / sum of exp(logit), without overflow for any finite logits.
Tensor Softmax(MatrixView<const float> logits);

}  // namespace neural::nn
