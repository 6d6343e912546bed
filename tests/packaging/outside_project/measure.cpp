#include <cstdio>

#include "neural/core/tensor.h"
#include "neural/metrics/precision.h"

int main() {
  const neural::Tensor outputs({2, 2}, {0.9F, 0.1F, 0.6F, 0.4F});
  const neural::Tensor targets({2, 2}, {1, 0, 0, 1});
  neural::metrics::Precision precision;
  precision.AddResults(outputs, targets);
  std::printf("%g %g\n", precision.Calculate(), precision.Calculate(0.75));
}
