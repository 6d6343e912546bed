#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "neural/core/random.h"
#include "neural/nn/padded_matrix.h"
#include "text/members.h"
#include "text/training/lesson.h"

namespace neural::text {

// Sums over rows, each by its weight.
struct RunningFigures {
  double loss = 0;
  double right = 0;
  double weight = 0;

  void operator+=(const RunningFigures& more) {
    loss += more.loss;
    right += more.right;
    weight += more.weight;
  }
};

// Adagrad on the cross-entropy. A step touches only the weights of the features that its rows have.
class PerceptronTrainer {
 public:
  static constexpr size_t kBatchRows = 32;

  // Gives the perceptron, which must outlive it, its first weights.
  PerceptronTrainer(Perceptron& perceptron, float dropout, Random random);

  RunningFigures Train(const Lesson& lesson, Random random);

  // Adagrad's sums of squared gradients, under names that begin with `prefix`.
  std::vector<nn::NamedMatrix<float>> State(const std::string& prefix);

 private:
  void DropNgrams(size_t ngrams, Random& random, std::vector<Term>& terms) const;
  void UpdateHiddenLayer(size_t rows, float rate_left);
  void UpdateOutputLayer(size_t rows, float rate_left);

  Perceptron& perceptron_;
  float dropout_;

  Tensor feature_squares_;  // One sum for all weights of a feature.
  nn::PaddedMatrix hidden_bias_squares_;
  nn::PaddedMatrix output_squares_;
  nn::PaddedMatrix output_bias_squares_;

  // Of one batch.
  std::array<std::vector<Term>, kBatchRows> terms_;
  nn::PaddedMatrix hidden_;
  nn::PaddedMatrix hidden_gradient_;
  nn::PaddedMatrix logits_;  // Then their gradient.
  nn::PaddedMatrix output_gradient_;
  nn::PaddedMatrix bias_gradient_;
};

}  // namespace neural::text
