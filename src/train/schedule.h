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

// The same for one of `steps` steps, counted from 0, where the share `warm_up` of them comes first.
inline double RateFactor(Schedule schedule, double warm_up, double step, double steps) {
  const double rising = std::floor(warm_up * steps);
  if (step < rising) return (step + 1) / (rising + 1);
  return RateFactor(schedule, (step - rising) / (steps - rising));
}

}  // namespace neural::train
