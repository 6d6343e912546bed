#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "neural/data/augmentation.h"

namespace neural::train {

// With gradient g and learning rate r. Each first shrinks the weights by 1 - r * weight_decay.
enum class Optimizer {
  kSgd,       // w -= r g
  kMomentum,  // v = 0.9 v + g;  w -= r v
  kAdamW,     // Loshchilov and Hutter 2019, with betas 0.9 and 0.999.
};

// How the learning rate falls, step by step, over all the epochs.
enum class Schedule {
  kConstant,
  kStep,    // To a tenth after half of the steps, and a hundredth after three quarters.
  kCosine,  // Along half a cosine, to 0.
};

// "sgd", "momentum", "adamw"; "constant", "step", "cosine". Parsing another name throws Error.
std::string_view Name(Optimizer optimizer);
std::string_view Name(Schedule schedule);
Optimizer ParseOptimizer(std::string_view name);
Schedule ParseSchedule(std::string_view name);

// A rate that suits features of about unit size.
double DefaultLearningRate(Optimizer optimizer);

struct TrainerOptions {
  Optimizer optimizer = Optimizer::kAdamW;
  std::optional<double> learning_rate;  // At the start. Unset: DefaultLearningRate(optimizer).
  double weight_decay = 0;              // Biases do not decay.
  Schedule schedule = Schedule::kCosine;
  size_t epochs = 10;
  size_t batch_size = 100;  // An epoch's last batch takes the rows that are left.
  uint64_t seed = 1;        // Decides the order of the rows, dropout and augmentation.
  // A batch's loss is the mean of its rows' losses, each times its class's weight. Empty: all 1.
  std::vector<float> class_weights;
  std::optional<data::Augmentation> augmentation;  // For images only.
  // One a row, by which its loss is multiplied too. Empty: all 1.
  std::vector<float> row_weights;
  // The share of all steps over which the rate first rises from 0. The schedule has the rest.
  double warm_up = 0;
  double adam_epsilon = 1e-8;  // Weights whose gradient stays under it move more slowly.

  bool operator==(const TrainerOptions&) const = default;
};

}  // namespace neural::train
