#include "nn/temperature.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/softmax.h"

namespace neural::nn {
namespace {

// The slope of the summed log loss in 1/T: positive where the model is too sure of itself.
double Overconfidence(MatrixView<const float> logits, std::span<const int32_t> labels,
                      std::span<const float> weights, double temperature, ThreadPool& pool) {
  // Parts of a fixed size keep the sum's bits the same on any number of threads.
  constexpr size_t kPartRows = 1024;
  std::vector<double> parts((labels.size() + kPartRows - 1) / kPartRows);
  pool.ParallelFor(parts.size(), [&](size_t part) {
    std::vector<double> probabilities(logits.columns());
    double sum = 0;
    for (size_t row = part * kPartRows; row < std::min(labels.size(), (part + 1) * kPartRows);
         ++row) {
      TemperedSoftmax(logits.Row(row), temperature, probabilities);
      const double of_label = logits(row, labels[row]);
      const double weight = weights.empty() ? 1 : weights[row];
      for (size_t j = 0; j < probabilities.size(); ++j) {
        sum += weight * probabilities[j] * (logits(row, j) - of_label);
      }
    }
    parts[part] = sum;
  });
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

}  // namespace

double FitTemperature(MatrixView<const float> logits, std::span<const int32_t> labels,
                      ThreadPool& pool, std::span<const float> weights) {
  double low = kLowestTemperature;
  double high = kHighestTemperature;
  if (Overconfidence(logits, labels, weights, low, pool) <= 0) return low;
  if (Overconfidence(logits, labels, weights, high, pool) > 0) return high;
  // The loss is convex in 1/T, so its slope changes sign once.
  for (int halving = 0; halving < 60; ++halving) {
    const double middle = std::sqrt(low * high);
    (Overconfidence(logits, labels, weights, middle, pool) > 0 ? low : high) = middle;
  }
  return std::sqrt(low * high);
}

void TemperedSoftmax(std::span<const float> logits, double temperature,
                     std::span<double> probabilities) {
  for (size_t j = 0; j < logits.size(); ++j) probabilities[j] = logits[j] / temperature;
  neural::Softmax(probabilities, probabilities);
}

}  // namespace neural::nn
