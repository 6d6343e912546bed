#pragma once

#include <cstdint>
#include <vector>

#include "kernels/update.h"
#include "neural/nn/layer.h"
#include "neural/nn/network.h"
#include "neural/train/options.h"

namespace neural::train {

// Applies an optimizer to one parameter, and holds what it remembers of that parameter.
class Updater {
 public:
  // `parameter` must outlive it.
  Updater(Optimizer optimizer, double weight_decay, nn::Parameter& parameter,
          double adam_epsilon = TrainerOptions().adam_epsilon);

  // Comes before the tiles of each step. Steps are counted from 1.
  void BeginStep(uint64_t step, double learning_rate);

  // Different tiles may be updated at the same time. `gradient` is padded to whole lines.
  void Update(nn::Tile tile, MatrixView<const float> gradient);

  // The same as Update by the gradient inputs^T x slopes, if there is a faster way than to compute
  // that first. Otherwise false, with nothing done.
  bool TryUpdateByProduct(nn::Tile tile, MatrixView<const float> inputs,
                          MatrixView<const float> slopes);

  // Each has the parameter's size.
  std::vector<nn::NamedMatrix<float>> State();

 private:
  Optimizer optimizer_;
  double weight_decay_;
  double adam_epsilon_;
  PanelView<float> weights_;
  nn::PanelMatrix mean_;  // Of the gradient; momentum's velocity.
  nn::PanelMatrix square_;
  kernels::Descent descent_{};
  kernels::AdamRates adam_{};
};

}  // namespace neural::train
