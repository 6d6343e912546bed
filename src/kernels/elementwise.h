#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "neural/core/matrix_view.h"

// Matrices are padded as multiply.h describes, and those of one call have the same size.
namespace neural::kernels {

enum class Nonlinearity { kRelu, kLeakyRelu, kSigmoid, kTanh, kGelu, kSilu };

struct ActivationFunction {
  Nonlinearity kind;
  float leak = 0;  // The slope of kLeakyRelu below zero.
};

// output = f(input). NaN stays NaN.
void Activate(ActivationFunction function, MatrixView<const float> input, MatrixView<float> output);

// input_gradient = f'(input) * output_gradient.
void ActivateBackward(ActivationFunction function, MatrixView<const float> input,
                      MatrixView<const float> output_gradient, MatrixView<float> input_gradient);

// Zeroes each value with chance `rate` and divides the others by 1 - rate. Which ones depends only
// on the row's seed and the column, counted from `first_column`.
void Drop(float rate, std::span<const uint64_t> seeds, size_t first_column,
          MatrixView<const float> input, MatrixView<float> output);

// Adds up each column, from the top, into the one row of `sums`.
void SumRows(MatrixView<const float> values, MatrixView<float> sums);

}  // namespace neural::kernels
