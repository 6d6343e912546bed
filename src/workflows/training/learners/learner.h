#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "neural/train/trainer.h"
#include "workflows/training/plan/setup.h"

namespace neural::workflows {

// The weights that a run trains: those of one network, or of an ensemble.
class Learner {
 public:
  virtual ~Learner() = default;

  // Calls `advance` on this thread with the share of the epoch that is done.
  virtual train::EpochResult TrainEpoch(const std::function<void(double)>& advance) = 0;

  // For each validation row of the setup, from weights that were not trained on it.
  virtual Tensor ValidationLogits() = 0;

  // The first gives the network as it stands, valid until the next call. The second hands it over.
  virtual const nn::Network& Current() = 0;
  virtual nn::Network Finish() && = 0;

  // For early stopping: sets the weights aside, and brings those back.
  virtual void Keep() = 0;
  virtual void ReturnToKept() = 0;

  // All that a checkpoint holds. To go on, fill these and call ResumeAfter.
  virtual std::vector<nn::NamedMatrix<float>> State() = 0;
  virtual void ResumeAfter(size_t epochs_done) = 0;
};

// For the model of the setup. The setup and the pool must outlive it.
std::unique_ptr<Learner> MakeLearner(const TrainingSetup& setup, ThreadPool& pool);

}  // namespace neural::workflows
