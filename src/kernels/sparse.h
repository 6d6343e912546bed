#pragma once

#include <cstdint>
#include <span>

#include "neural/core/matrix_view.h"

// Products with a row that is nearly all zeros, and the rest of a step of training on such rows.
// Matrices and single rows are padded as multiply.h describes.
namespace neural::kernels {

// One value of a sparse row, and the row of a matrix that it goes with.
struct Term {
  uint32_t index;
  float value;

  bool operator==(const Term&) const = default;
};

// out = start + the sum of value * table[index], one multiply-add a term, in the terms' order.
void GatherRows(std::span<const Term> terms, MatrixView<const float> table, const float* start,
                float* out);

// table[index] += value * row, for each term in turn.
void ScatterRow(std::span<const Term> terms, const float* row, MatrixView<float> table);

// squares += gradient^2;  values -= rate * gradient / sqrt(squares + epsilon)
void AdagradStep(float rate, float epsilon, MatrixView<const float> gradient,
                 MatrixView<float> squares, MatrixView<float> values);

// Replaces a row of finite logits by their softmax, and the padding of its last vector by zeros.
// Returns the logarithm of the sum of their exponentials.
float SoftmaxInPlace(std::span<float> logits);

}  // namespace neural::kernels
