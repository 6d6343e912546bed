#pragma once

#include <cmath>
#include <numbers>

#include "neural/core/random.h"

namespace neural::testing {

// Mean 0, variance 1, by Box-Muller; 1 - u keeps the logarithm off zero.
inline double Normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.Uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.Uniform());
}

}  // namespace neural::testing
