#pragma once

#include <cstddef>
#include <vector>

#include "data/packing.h"
#include "neural/core/thread_pool.h"
#include "neural/nn/network.h"
#include "neural/train/trainer.h"

namespace neural::train {

// One network of an ensemble, which trains on one thread. Its answers come from a running average
// of its weights, and inputs that do not keep earning their weights lose them.
class Member {
 public:
  // Both sets of rows are packed, and `validation` may have none. The seed of the options also
  // decides the first weights.
  Member(const nn::NetworkSpec& spec, const data::Packing& packing, data::Dataset training,
         data::Dataset validation, const TrainerOptions& options);

  EpochResult TrainEpoch(const Trainer::BatchCallback& on_batch);

  // Of the averaged weights.
  Tensor ValidationLogits();
  const nn::Network& average() const { return average_; }

  // Sets the averaged weights aside, and brings those back.
  void Keep();
  void ReturnToKept();

  // As those of Trainer, with the weights.
  std::vector<nn::NamedMatrix<float>> State();
  void ResumeAfter(size_t epochs_done) { trainer_.ResumeAfter(epochs_done); }

 private:
  void ShrinkInputs(size_t steps);
  void ScaleInputs();  // By `factors_`.
  void MoveAverage(size_t steps, size_t steps_so_far);

  ThreadPool one_thread_{1};
  data::Dataset validation_;
  size_t steps_in_epoch_;
  double learning_rate_;
  double level_;  // Of the shrinking.
  nn::Network network_;
  nn::Network average_;
  nn::Network kept_;
  std::vector<nn::NamedMatrix<float>> weights_;  // Of `network_`.
  std::vector<nn::NamedMatrix<float>> averages_;
  std::vector<float> factors_;  // One an input.
  Trainer trainer_;
};

}  // namespace neural::train
