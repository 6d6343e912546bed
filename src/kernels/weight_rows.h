#pragma once

#include <span>

#include "neural/core/matrix_view.h"

// Passes over a layer's weights between steps. Matrices are padded as multiply.h describes.
namespace neural::kernels {

// Adds the sum of the squares of each row to that row's place in `sums`.
void AddRowSquares(MatrixView<const float> values, std::span<float> sums);

// Multiplies each row by its factor.
void ScaleRows(std::span<const float> factors, MatrixView<float> values);

// average += rate * (values - average)
void MoveAverage(float rate, MatrixView<const float> values, MatrixView<float> average);

}  // namespace neural::kernels
