#pragma once

#include "neural/core/matrix_view.h"

// The optimizers' updates. Matrices are padded as multiply.h describes, and have the same size.
namespace neural::kernels {

// Every update ends with weight = keep * weight - rate * direction.
struct Descent {
  float rate;
  float keep;
};

// direction = gradient
void UpdateSgd(Descent descent, MatrixView<const float> gradient, MatrixView<float> weights);

// direction = velocity = momentum * velocity + gradient
void UpdateMomentum(Descent descent, float momentum, MatrixView<const float> gradient,
                    MatrixView<float> velocity, MatrixView<float> weights);

// How far each running average moves towards its new value, and the floor of the divisor.
struct AdamRates {
  float mean;
  float square;
  float epsilon;
};

// direction = mean / (sqrt(square) + epsilon), of the gradient's running mean and mean square.
void UpdateAdam(Descent descent, AdamRates rates, MatrixView<const float> gradient,
                MatrixView<float> mean, MatrixView<float> square, MatrixView<float> weights);

}  // namespace neural::kernels
