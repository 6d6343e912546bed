#pragma once

#include <cstddef>

#include "neural/core/matrix_view.h"

// Pooling, on pictures as convolution.h describes them.
namespace neural::kernels {

// Windows lie side by side from the top left. Pixels beyond the last whole one are left out.
struct Pooling {
  size_t height;
  size_t width;
  size_t channels;
  size_t window_height;
  size_t window_width;
  bool averages;  // Otherwise it takes the highest.
};

void Pool(const Pooling& how, MatrixView<const float> input, MatrixView<float> output);

// Of several equally high pixels, the first gets the gradient.
void PoolBackward(const Pooling& how, MatrixView<const float> input,
                  MatrixView<const float> output_gradient, MatrixView<float> input_gradient);

}  // namespace neural::kernels
