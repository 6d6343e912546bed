#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "neural/core/thread_pool.h"
#include "text/members.h"
#include "text/training/perceptron_training.h"
#include "text/training/stored_features.h"

namespace neural::text {

// The training rows, and after them the validation rows.
struct Examples {
  StoredFeatures features;
  std::vector<int32_t> labels;
  std::vector<float> weights;  // With a mean of about 1.
  size_t training_rows = 0;
  size_t classes = 0;
};

struct TrainerOptions {
  size_t epochs = 6;
  float dropout = 0.3F;  // The share of a row's n-grams that a perceptron does not see in a step.
  uint64_t seed = 1;
};

// Trains the members side by side, each on one thread. So the same rows, options and
// nn::SimdTarget() give the same bits with any number of threads.
class Trainer {
 public:
  // Is called on the caller's thread with the share of the work that is done.
  using Advance = std::function<void(double)>;

  // The pool must outlive the trainer.
  Trainer(Examples examples, TrainerOptions options, ThreadPool& pool);

  // The figures are the perceptrons', as each row was trained on.
  RunningFigures TrainEpoch(const Advance& advance);

  MemberLogits ValidationLogits() const;

  // A short last stretch, for when the validation rows have done their job. Without it a tenth of
  // the labels would teach nothing.
  void LearnValidationRows(const Advance& advance);

  // Further training changes them.
  std::shared_ptr<const Members> members() const { return members_; }

  // Between epochs these are all that a run has learnt. To go on, fill them and call ResumeAfter.
  std::vector<nn::NamedMatrix<float>> State();
  void ResumeAfter(size_t epochs_done) { epochs_done_ = epochs_done; }

 private:
  using DrawOrder = std::function<std::vector<uint32_t>(Random&)>;

  // Each member goes through an order of its own, while the share of the rates that is left falls
  // from `first_rate` to `last_rate`.
  RunningFigures Train(const DrawOrder& draw_order, double first_rate, double last_rate,
                       const Advance& advance);

  Examples examples_;
  TrainerOptions options_;
  ThreadPool& pool_;
  std::shared_ptr<Members> members_;
  std::array<std::unique_ptr<PerceptronTrainer>, Members::kPerceptrons> perceptrons_;
  size_t epochs_done_ = 0;
};

}  // namespace neural::text
