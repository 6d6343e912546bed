#pragma once

#include <cstdint>
#include <span>

#include "neural/core/matrix_view.h"
#include "neural/core/thread_pool.h"

namespace neural::nn {

inline constexpr double kLowestTemperature = 0.01;
inline constexpr double kHighestTemperature = 100;

// The T in that range that minimises the log loss of softmax(logits / T); exactly the bound where
// the minimum lies at or beyond it. `weights` has one for each row, or none for all alike.
double FitTemperature(MatrixView<const float> logits, std::span<const int32_t> labels,
                      ThreadPool& pool, std::span<const float> weights = {});

// The float64 softmax of logits / temperature.
void TemperedSoftmax(std::span<const float> logits, double temperature,
                     std::span<double> probabilities);

}  // namespace neural::nn
