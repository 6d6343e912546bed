#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "neural/core/tensor.h"
#include "neural/core/thread_pool.h"
#include "neural/nn/network.h"
#include "neural/nn/padded_matrix.h"
#include "neural/nn/panel_matrix.h"
#include "text/feature_rows.h"

// The two kinds of model that read a text's features. Perceptrons win where there are many
// classes, and the linear model where there are few and the labels are noisy.
namespace neural::text {

// Features, a hidden layer with ReLU, classes.
struct Perceptron {
  static constexpr size_t kHiddenUnits = 64;

  Perceptron() = default;
  Perceptron(size_t features, size_t classes);

  // The hidden layer for one row, and the logits for many rows of that.
  void Hidden(std::span<const Term> terms, std::span<float> out) const;
  void Logits(MatrixView<const float> hidden, MatrixView<float> out) const;

  Tensor hidden_weights;
  Tensor hidden_bias;
  nn::PaddedMatrix output_weights;
  nn::PaddedMatrix output_bias;
};

// Features, classes. Past 256 classes its weights would leave room for too few n-grams, and it has
// no columns.
struct LinearModel {
  static size_t Columns(size_t classes) { return classes <= 256 ? classes : 0; }

  LinearModel() = default;
  LinearModel(size_t features, size_t classes);

  nn::PanelMatrix weights;
  nn::PanelMatrix bias;
};

// What the members say of some rows, before they are joined. Both are [rows][classes].
struct MemberLogits {
  Tensor perceptrons;  // Their mean.
  Tensor linear;       // Zeros where it has no columns.
};

// All weights of a text model.
struct Members {
  // Two small ones do better than one of twice the width, and each can have a core to itself.
  static constexpr size_t kPerceptrons = 2;

  static size_t WeightsOfFeature(size_t classes) {
    return kPerceptrons * Perceptron::kHiddenUnits + LinearModel::Columns(classes);
  }

  // All zeros. With a pool, its threads share the work of that.
  Members(size_t features, size_t classes, ThreadPool* pool = nullptr);

  size_t features() const { return perceptrons[0].hidden_weights.rows(); }
  size_t classes() const { return perceptrons[0].output_bias.view().columns(); }

  // A row's bits do not depend on the rows beside it.
  MemberLogits Logits(const FeatureRows& rows) const;
  MemberLogits Logits(size_t rows, const FeatureSource& source, ThreadPool& pool) const;

  // Under their names in files.
  std::vector<nn::NamedMatrix<float>> Parameters();
  std::vector<nn::NamedMatrix<const float>> Parameters() const;

  std::array<Perceptron, kPerceptrons> perceptrons;
  LinearModel linear;
};

}  // namespace neural::text
