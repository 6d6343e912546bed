#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "neural/train/trainer.h"
#include "workflows/training/plan/setup.h"

namespace neural::workflows {

// Some rows of the holdout or the test set, in two forms.
struct HeldOutRows {
  const data::Dataset& encoded;  // Their dense features.
  const data::RawRows& raw;
  std::span<const size_t> chosen;  // Which of those they are.
};

// The weights that a run trains: those of one network, of an ensemble or of a text model.
class Learner {
 public:
  virtual ~Learner() = default;

  // Calls `advance` on this thread with the share of the epoch that is done.
  virtual train::EpochResult TrainEpoch(const std::function<void(double)>& advance) = 0;

  // For each validation row of the setup, from weights that were not trained on it.
  virtual Tensor ValidationLogits() = 0;

  // From the weights as they stand.
  virtual Tensor Logits(const HeldOutRows& rows) = 0;

  // False where the logits are already fitted to the validation rows.
  virtual bool needs_temperature() const { return true; }

  // Hands the model over.
  virtual std::shared_ptr<const nn::Scorer> Finish(const Progress& progress) && = 0;

  // For a model that can stop early: sets the weights aside, and brings those back.
  virtual void Keep() {}
  virtual void ReturnToKept() {}

  // All that a checkpoint holds. To go on, fill these and call ResumeAfter.
  virtual std::vector<nn::NamedMatrix<float>> State() = 0;
  virtual void ResumeAfter(size_t epochs_done) = 0;
};

// For the model of the setup. The setup and the pool must outlive it.
std::unique_ptr<Learner> MakeLearner(const TrainingSetup& setup, ThreadPool& pool);

}  // namespace neural::workflows
