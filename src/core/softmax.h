#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace neural {

// What a probability of 0 counts as, where its logarithm is needed.
inline constexpr double kLeastProbability = 0x1p-52;

// The first of equal scores wins. Written without a branch, which would be a coin toss.
inline size_t HighestOf(std::span<const double> scores) {
  size_t top = 0;
  double highest = scores[0];
  for (size_t i = 1; i < scores.size(); ++i) {
    top = std::max(top, i * static_cast<size_t>(scores[i] > highest));
    highest = std::max(highest, scores[i]);
  }
  return top;
}

// The float64 probabilities of one row of logits. Evaluation and prediction both use this one
// routine, so a threshold meets the same bits where it is chosen and where it is applied.
// At least one logit must be finite, and none NaN or +infinity.
inline void Softmax(std::span<const double> logits, std::span<double> probabilities) {
  const double highest = *std::ranges::max_element(logits);
  double sum = 0;
  for (size_t i = 0; i < logits.size(); ++i) {
    probabilities[i] = std::exp(logits[i] - highest);
    sum += probabilities[i];
  }
  for (double& probability : probabilities) probability /= sum;
}

// The probability of one logit, with the very bits of its softmax beside 0.
inline double Sigmoid(double logit) {
  std::array<double, 2> pair{};
  Softmax(std::array{0.0, logit}, pair);
  return pair[1];
}

}  // namespace neural
