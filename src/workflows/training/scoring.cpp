#include "workflows/training/scoring.h"

#include <algorithm>
#include <cmath>

#include "nn/cross_entropy.h"
#include "nn/temperature.h"
#include "train/diverged.h"

namespace neural::workflows {
namespace {

Tensor FiniteLogits(const nn::Network& network, const data::Dataset& rows, ThreadPool& pool) {
  Tensor logits = network.Logits(rows, pool);
  if (!std::ranges::all_of(logits.values(), [](float logit) { return std::isfinite(logit); })) {
    throw train::Diverged(
        "The network's outputs are NaN or infinite on held-out rows.",
        "Either training has diverged, so lower --lr, or a row holds an enormous value.");
  }
  return logits;
}

}  // namespace

Predictions ScoreRows(const nn::Network& network, const data::Dataset& rows,
                      const std::vector<std::string>& classes, double temperature,
                      ThreadPool& pool) {
  Predictions predictions{.schema = {.classes = classes},
                          .labels = {rows.labels().begin(), rows.labels().end()},
                          .scores = std::vector<double>(rows.rows() * classes.size()),
                          .score_columns = classes.size()};
  if (rows.rows() == 0) return predictions;
  const Tensor logits = FiniteLogits(network, rows, pool);
  const MatrixView<double> scores(predictions.scores.data(), rows.rows(), classes.size());
  for (size_t row = 0; row < rows.rows(); ++row) {
    nn::TemperedSoftmax(logits.view().Row(row), temperature, scores.Row(row));
  }
  return predictions;
}

double MeanLoss(const nn::Network& network, const data::Dataset& rows,
                const std::vector<float>& class_weights, ThreadPool& pool) {
  const Tensor logits = FiniteLogits(network, rows, pool);
  const nn::SoftmaxCrossEntropy loss(class_weights);
  std::vector<float> probabilities(logits.columns());
  std::vector<float> gradient(logits.columns());
  double sum = 0;
  for (size_t row = 0; row < rows.rows(); ++row) {
    sum += loss.Evaluate(logits.view().Row(row), rows.labels()[row], 1, probabilities, gradient);
  }
  return sum / static_cast<double>(rows.rows());
}

double ChooseTemperature(const nn::Network& network, const data::Dataset& rows, ThreadPool& pool,
                         const Progress& progress) {
  const double temperature =
      nn::FitTemperature(FiniteLogits(network, rows, pool), rows.labels(), pool);
  if (temperature == nn::kLowestTemperature) {
    progress.Note(
        "Warning: the validation rows hold too few mistakes to fit a temperature.\n"
        "It would fall to its bound and make every probability 0 or 1, so it stays at 1.");
    return 1;
  }
  if (temperature == nn::kHighestTemperature) {
    progress.Note(
        "Warning: the temperature is at its bound: on the validation rows, the model's confidence "
        "tells nothing.");
  }
  return temperature;
}

}  // namespace neural::workflows
