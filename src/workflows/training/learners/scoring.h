#pragma once

#include <span>
#include <string>
#include <vector>

#include "neural/core/predictions.h"
#include "neural/core/progress.h"
#include "neural/nn/network.h"
#include "workflows/training/plan/setup.h"

// A network's outputs on rows that it is not being trained on. Each function throws Error where
// those outputs are not finite.
namespace neural::workflows {

// Of rows with these logits and labels, at a temperature of 1.
Predictions PredictionsOfLogits(const Tensor& logits, std::span<const int32_t> labels,
                                const std::vector<std::string>& classes);

// What the finished model says of the `chosen` ones of the rows, which may be none.
Predictions PredictHeldOut(const nn::Classifier& classifier, const data::RawRows& rows,
                           std::span<const size_t> chosen, const TrainingSetup& setup,
                           ThreadPool& pool);

// Gives the rows of --other their label, as a class that has no score and so is never predicted.
void LabelOtherRows(const data::RawRows& rows, std::span<const size_t> chosen,
                    const TrainingSetup& setup, Predictions& predictions);

// The loss that training minimises, from the logits of the setup's validation rows. For an ensemble
// that will be calibrated, it is that at about the best temperature.
double ValidationLoss(Tensor logits, const TrainingSetup& setup);

// From the same. Warns where the best temperature lies at a bound.
double ChooseTemperature(const Tensor& logits, const TrainingSetup& setup, ThreadPool& pool,
                         const Progress& progress);

}  // namespace neural::workflows
