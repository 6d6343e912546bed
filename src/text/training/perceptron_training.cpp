#include "text/training/perceptron_training.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "kernels/elementwise.h"
#include "kernels/multiply.h"

namespace neural::text {
namespace {

constexpr size_t kHiddenUnits = Perceptron::kHiddenUnits;
constexpr float kFirstHiddenWeights = 0.05F;
constexpr float kHiddenRate = 0.5F;
constexpr float kOutputRate = 0.09F;
constexpr float kBiasRate = 0.03F;
constexpr float kWeightEpsilon = 0.01F;
constexpr float kBiasEpsilon = 1;

// A row with a smaller loss is known so well that its step is not worth the time.
constexpr float kNegligibleLoss = 0.02F;

void FillUniform(MatrixView<float> weights, float bound, Random& random) {
  const float step = bound * 0x1p-15F;
  uint64_t draws = 0;  // Two bytes for each weight.
  for (size_t row = 0; row < weights.rows(); ++row) {
    for (size_t i = 0; i < weights.columns(); ++i, draws >>= 16U) {
      if (i % 4 == 0) draws = random.Next();
      weights(row, i) = step * static_cast<float>(static_cast<int16_t>(draws));
    }
  }
}

void StepBias(float rate_left, MatrixView<const float> gradients, MatrixView<float> scratch,
              MatrixView<float> squares, MatrixView<float> bias) {
  const MatrixView<float> sum = scratch.Columns(0, gradients.columns());
  kernels::SumRows(gradients, sum);
  kernels::AdagradStep(kBiasRate * rate_left, kBiasEpsilon, sum, squares, bias);
}

}  // namespace

PerceptronTrainer::PerceptronTrainer(Perceptron& perceptron, float dropout, Random random)
    : perceptron_(perceptron),
      dropout_(dropout),
      feature_squares_({1, perceptron.hidden_weights.view().rows()}),
      hidden_bias_squares_(1, kHiddenUnits),
      output_squares_(kHiddenUnits, perceptron.output_bias.view().columns()),
      output_bias_squares_(perceptron.output_bias),
      hidden_(kBatchRows, kHiddenUnits),
      hidden_gradient_(hidden_),
      logits_(kBatchRows, perceptron.output_bias.view().columns()),
      output_gradient_(output_squares_),
      bias_gradient_(1, std::max(kHiddenUnits, logits_.view().columns())) {
  FillUniform(perceptron.hidden_weights.view(), kFirstHiddenWeights, random);
  FillUniform(perceptron.output_weights.view(), 1 / std::sqrt(float{kHiddenUnits}), random);
}

RunningFigures PerceptronTrainer::Train(const Lesson& lesson, Random random) {
  RunningFigures figures;
  const ShuffledRows rows(lesson.features, lesson.order);
  for (size_t first = 0; first < lesson.order.size(); first += kBatchRows) {
    const auto batch =
        lesson.order.subspan(first, std::min(kBatchRows, lesson.order.size() - first));
    for (size_t i = 0; i < batch.size(); ++i) {
      DropNgrams(rows.Unpack(first + i, terms_[i]), random, terms_[i]);
      perceptron_.Hidden(terms_[i], hidden_.view().Row(i));
    }
    perceptron_.Logits(hidden_.view().Rows(0, batch.size()), logits_.view().Rows(0, batch.size()));
    for (size_t i = 0; i < batch.size(); ++i) {
      const std::span<float> row = logits_.view().Row(i);
      const int32_t label = lesson.labels[batch[i]];
      const float weight = lesson.weights[batch[i]];
      const float of_label = row[label];
      const float loss = kernels::SoftmaxInPlace(row) - of_label;
      const bool is_right = row[label] > 0.5F || row[label] == std::ranges::max(row);
      figures += {weight * loss, is_right ? weight : 0, weight};
      row[label] -= 1;
      for (float& slope : row) slope *= weight;
      if (loss < kNegligibleLoss || weight == 0) terms_[i].clear();
    }
    UpdateHiddenLayer(batch.size(), lesson.RateLeftAt(first));
    UpdateOutputLayer(batch.size(), lesson.RateLeftAt(first));
  }
  return figures;
}

std::vector<nn::NamedMatrix<float>> PerceptronTrainer::State(const std::string& prefix) {
  return {{prefix + ".layer1.weight.squares", feature_squares_.view()},
          {prefix + ".layer1.bias.squares", hidden_bias_squares_.view()},
          {prefix + ".layer2.weight.squares", output_squares_.view()},
          {prefix + ".layer2.bias.squares", output_bias_squares_.view()}};
}

// Only n-grams are dropped: they stand in for each other, as a table's other columns do not.
void PerceptronTrainer::DropNgrams(size_t ngrams, Random& random, std::vector<Term>& terms) const {
  const auto dropped_below = static_cast<uint32_t>(dropout_ * 256);
  const float scale = 256 / static_cast<float>(256 - dropped_below);
  Term* const all = terms.data();
  size_t kept = 0;
  uint64_t draws = 0;  // A byte for each term.
  for (size_t i = 0; i < ngrams; ++i, draws >>= 8U) {
    if (i % 8 == 0) draws = random.Next();
    all[kept] = {all[i].index, all[i].value * scale};
    kept += static_cast<size_t>((draws & 0xFFU) >= dropped_below);
  }
  terms.erase(terms.begin() + static_cast<ptrdiff_t>(kept),
              terms.begin() + static_cast<ptrdiff_t>(ngrams));
}

void PerceptronTrainer::UpdateHiddenLayer(size_t rows, float rate_left) {
  const MatrixView<float> gradient = hidden_gradient_.view().Rows(0, rows);
  const MatrixView<const float> output_weights = perceptron_.output_weights.view();
  kernels::Multiply({logits_.view().Rows(0, rows)}, {output_weights, true}, nullptr, gradient);
  kernels::ActivateBackward({kernels::Nonlinearity::kRelu}, hidden_.view().Rows(0, rows), gradient,
                            gradient);
  const std::span<float> squares = feature_squares_.values();
  const float rate = kHiddenRate * rate_left;
  for (size_t i = 0; i < rows; ++i) {
    if (terms_[i].empty()) continue;
    float square = 0;
    for (const float slope : gradient.Row(i)) square += slope * slope;
    for (auto& [index, value] : terms_[i]) {
      squares[index] += value * value * square;
      value *= -rate / std::sqrt(squares[index] + kWeightEpsilon);
    }
    kernels::ScatterRow(terms_[i], &gradient(i, 0), perceptron_.hidden_weights.view());
  }
  StepBias(rate_left, gradient, bias_gradient_.view(), hidden_bias_squares_.view(),
           perceptron_.hidden_bias.view());
}

void PerceptronTrainer::UpdateOutputLayer(size_t rows, float rate_left) {
  const MatrixView<const float> slopes = logits_.view().Rows(0, rows);
  kernels::Multiply({hidden_.view().Rows(0, rows), true}, {slopes}, nullptr,
                    output_gradient_.view());
  kernels::AdagradStep(kOutputRate * rate_left, kWeightEpsilon, output_gradient_.view(),
                       output_squares_.view(), perceptron_.output_weights.view());
  StepBias(rate_left, slopes, bias_gradient_.view(), output_bias_squares_.view(),
           perceptron_.output_bias.view());
}

}  // namespace neural::text
