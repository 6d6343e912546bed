#include "neural/nn/loss.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "neural/core/error.h"
#include "nn/cross_entropy.h"

namespace neural::nn {
namespace {

// Less the highest logit, no exponent is above 0 and their sum is at least 1.
struct SoftmaxDivisor {
  float highest;
  float sum;
};

SoftmaxDivisor WriteSoftmaxRow(std::span<const float> logits, std::span<float> probabilities) {
  const float highest = std::ranges::max(logits);
  double sum = 0;
  for (size_t i = 0; i < logits.size(); ++i) {
    probabilities[i] = std::exp(logits[i] - highest);
    sum += probabilities[i];
  }
  const SoftmaxDivisor divisor{highest, static_cast<float>(sum)};
  for (float& probability : probabilities) probability /= divisor.sum;
  return divisor;
}

}  // namespace

Tensor Softmax(MatrixView<const float> logits) {
  Tensor probabilities({logits.rows(), logits.columns()});
  if (logits.columns() == 0) return probabilities;
  for (size_t row = 0; row < logits.rows(); ++row) {
    WriteSoftmaxRow(logits.Row(row), probabilities.view().Row(row));
  }
  return probabilities;
}

SoftmaxCrossEntropy::SoftmaxCrossEntropy(std::vector<float> class_weights)
    : class_weights_(std::move(class_weights)) {
  for (const float weight : class_weights_) {
    if (!std::isfinite(weight) || weight < 0) {
      throw Error(fmt::format("A class has the weight {}.", weight),
                  "Class weights must be finite and not negative.");
    }
  }
}

float SoftmaxCrossEntropy::Evaluate(std::span<const float> logits, int32_t label, float scale,
                                    std::span<float> probabilities,
                                    std::span<float> gradient) const {
  const float weight = class_weights_.empty() ? 1 : class_weights_[label];
  const SoftmaxDivisor divisor = WriteSoftmaxRow(logits, probabilities);
  for (size_t i = 0; i < logits.size(); ++i) gradient[i] = scale * weight * probabilities[i];
  gradient[label] = scale * weight * (probabilities[label] - 1);
  return weight * (divisor.highest - logits[label] + std::log(divisor.sum));
}

}  // namespace neural::nn
