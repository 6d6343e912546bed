#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "neural/core/predictions.h"
#include "neural/core/thread_pool.h"

// Each throws an Error that names the first bad row, counted from 1.
namespace neural::metrics {

void CheckLength(std::string_view what, size_t length, size_t rows);
void CheckWeights(std::span<const double> weights, size_t rows);

// Everything that the engine relies on: shapes, indices and values.
void CheckBatch(const PredictionBatch& batch, ThreadPool& pool);

}  // namespace neural::metrics
