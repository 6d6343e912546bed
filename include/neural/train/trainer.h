#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "neural/core/matrix_view.h"
#include "neural/core/thread_pool.h"
#include "neural/data/dataset.h"
#include "neural/nn/network.h"
#include "neural/train/options.h"

namespace neural::train {

// One step, as the network saw it before its update. The views last until the callback returns.
struct BatchResult {
  MatrixView<const float> probabilities;  // [rows][classes]
  std::span<const int32_t> labels;
  double loss = 0;
  double share_done = 0;  // Of the epoch.
};

// Loss and accuracy are running figures: over the epoch's batches, as each was trained on.
struct EpochResult {
  size_t epoch = 0;  // Counted from 1.
  double loss = 0;
  double accuracy = 0;
  double train_seconds = 0;  // Wall time, callbacks included.
};

// Fits a network to rows by minimising softmax cross-entropy. The same network, rows, options and
// nn::SimdTarget() give the same bits with any number of threads. A step allocates nothing.
class Trainer {
 public:
  using BatchCallback = std::function<void(const BatchResult&)>;

  // The network and the pool must outlive the trainer. Throws Error for an option out of range,
  // or rows that do not fit the network.
  Trainer(nn::Network& network, data::Dataset rows, TrainerOptions options, ThreadPool& pool);
  ~Trainer();

  size_t epochs_done() const { return epochs_done_; }
  bool finished() const;

  // Trains on each row once, and calls `on_batch` on this thread after each step. Throws Error when
  // already finished, or when training has diverged. An exception, also one from `on_batch`,
  // leaves the epoch uncounted and the weights as the last step made them.
  EpochResult TrainEpoch(const BatchCallback& on_batch = {});

  // Between epochs, the network's parameters, these matrices ("layer1.weight.mean" and so on; none
  // for SGD) and epochs_done() are the whole state of a run. To go on with the same bits, make a
  // trainer as before, write the saved values into both sets of matrices and call ResumeAfter.
  std::vector<nn::NamedMatrix<float>> OptimizerState();
  void ResumeAfter(size_t epochs_done);

 private:
  class Run;
  std::unique_ptr<Run> run_;
  size_t epochs_done_ = 0;
};

}  // namespace neural::train
