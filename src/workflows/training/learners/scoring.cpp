#include "workflows/training/learners/scoring.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/score_raw_rows.h"
#include "nn/cross_entropy.h"
#include "nn/temperature.h"
#include "train/diverged.h"

namespace neural::workflows {
namespace {

// The temperatures at which an ensemble's epochs are judged: 1, 1.15, 1.15^2 and so on.
constexpr float kCoolingStep = 1.15F;
constexpr int kMostCoolingSteps = 8;

void CheckFiniteLogits(const Tensor& logits) {
  if (!std::ranges::all_of(logits.values(), [](float logit) { return std::isfinite(logit); })) {
    throw train::Diverged(
        "The network's outputs are NaN or infinite on held-out rows.",
        "Either training has diverged, so lower --lr, or a row holds an enormous value.", "lr");
  }
}

double MeanLoss(const Tensor& logits, const std::vector<float>& weights,
                const TrainingSetup& setup) {
  const std::span<const int32_t> labels = setup.validation.labels();
  const nn::SoftmaxCrossEntropy loss(setup.class_weights);
  std::vector<float> probabilities(logits.columns());
  std::vector<float> gradient(logits.columns());
  double sum = 0;
  for (size_t row = 0; row < labels.size(); ++row) {
    sum += (weights.empty() ? 1 : weights[row]) *
           loss.Evaluate(logits.view().Row(row), labels[row], 1, probabilities, gradient);
  }
  return sum / static_cast<double>(labels.size());
}

}  // namespace

Predictions PredictionsOfLogits(const Tensor& logits, std::span<const int32_t> labels,
                                const std::vector<std::string>& classes) {
  CheckFiniteLogits(logits);
  Predictions predictions{.schema = {.classes = classes},
                          .labels = {labels.begin(), labels.end()},
                          .scores = std::vector<double>(logits.size()),
                          .score_columns = classes.size()};
  const MatrixView<double> scores(predictions.scores.data(), labels.size(), classes.size());
  for (size_t row = 0; row < labels.size(); ++row) {
    nn::TemperedSoftmax(logits.view().Row(row), 1, scores.Row(row));
  }
  return predictions;
}

Predictions PredictHeldOut(const nn::Classifier& classifier, const data::RawRows& rows,
                           std::span<const size_t> chosen, const TrainingSetup& setup,
                           ThreadPool& pool) {
  nn::Scores scores = nn::ScoreRawRows(classifier, rows, chosen, pool);
  Predictions predictions{.schema = {.classes = classifier.classes()},
                          .scores = std::move(scores.probabilities),
                          .score_columns = classifier.classes().size()};
  predictions.unusual = std::move(scores.unusual);
  for (const size_t row : chosen) predictions.labels.push_back(rows.labels[row]);
  LabelOtherRows(rows, chosen, setup, predictions);
  return predictions;
}

void LabelOtherRows(const data::RawRows& rows, std::span<const size_t> chosen,
                    const TrainingSetup& setup, Predictions& predictions) {
  std::vector<std::string>& classes = predictions.schema.classes;
  for (size_t i = 0; i < chosen.size() && setup.rows.other; ++i) {
    if (rows.fits_no_class[chosen[i]] == 0) continue;
    if (classes.size() == predictions.score_columns) classes.push_back(setup.rows.other->name());
    predictions.labels[i] = static_cast<int32_t>(predictions.score_columns);
  }
}

double ValidationLoss(Tensor logits, const TrainingSetup& setup) {
  CheckFiniteLogits(logits);
  const std::vector<float> weights = WeightsOfRows(setup.table.rows, setup.split.validation);
  double loss = MeanLoss(logits, weights, setup);
  if (setup.options.model != Model::kEnsemble || !*setup.options.calibrate) return loss;
  // Members grow too sure of themselves while they still improve, and the temperature mends that.
  for (int step = 0; step < kMostCoolingSteps; ++step) {
    for (float& logit : logits.values()) logit /= kCoolingStep;
    const double cooler = MeanLoss(logits, weights, setup);
    if (cooler >= loss) break;
    loss = cooler;
  }
  return loss;
}

double ChooseTemperature(const Tensor& logits, const TrainingSetup& setup, ThreadPool& pool,
                         const Progress& progress) {
  CheckFiniteLogits(logits);
  const double temperature =
      nn::FitTemperature(logits, setup.validation.labels(), pool,
                         WeightsOfRows(setup.table.rows, setup.split.validation));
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
