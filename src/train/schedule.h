#pragma once

#include <cmath>
#include <numbers>

#include "neural/train/options.h"

namespace neural::train {

// The share of the first learning rate that is left once `progress` of all steps are done.
inline double RateFactor(Schedule schedule, double progress) {
  if (schedule == Schedule::kCosine) return (1 + std::cos(std::numbers::pi * progress)) / 2;
  if (schedule == Schedule::kStep && progress >= 0.5) return progress < 0.75 ? 0.1 : 0.01;
  return 1;
}

}  // namespace neural::train
