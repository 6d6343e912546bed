#pragma once

#include <cstddef>

#include "neural/core/matrix_view.h"

// Batch normalisation, on pictures as convolution.h describes them. Each array has a value for each
// channel, and is padded to whole lines.
namespace neural::kernels {

// output = (input - centre) * scale + shift, and then ReLU if it `rectifies`.
struct Normalization {
  size_t channels;
  const float* centre;
  const float* scale;
  const float* shift;
  bool rectifies;
};

// Sums over all the pixels of some pictures, in their order. With d = input - centre:
struct ChannelSums {
  float* plain;
  float* times_distance;
};

// Writes the sums of d and of d * d.
void SumDistances(const Normalization& how, MatrixView<const float> input, ChannelSums sums);

void Normalize(const Normalization& how, MatrixView<const float> input, MatrixView<float> output);

// Writes the sums of g and of g * d, where g is the output's gradient, or 0 where ReLU cut it off.
void SumSlopes(const Normalization& how, MatrixView<const float> input,
               MatrixView<const float> output_gradient, ChannelSums sums);

// input_gradient = g * scale + d * slope + base
void NormalizeBackward(const Normalization& how, const float* slope, const float* base,
                       MatrixView<const float> input, MatrixView<const float> output_gradient,
                       MatrixView<float> input_gradient);

}  // namespace neural::kernels
