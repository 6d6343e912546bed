#include "neural/core/random.h"

#include <cmath>
#include <numbers>

namespace neural {

double Random::Normal() {
  // Box-Muller; 1 - u keeps the logarithm off zero.
  const double radius = std::sqrt(-2 * std::log(1 - Uniform()));
  return radius * std::cos(2 * std::numbers::pi * Uniform());
}

}  // namespace neural
