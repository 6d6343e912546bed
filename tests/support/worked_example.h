#pragma once

#include "neural/core/tensor.h"

namespace neural::testing {

// Four rows of three classes. The answers are right, right, wrong and wrong, with confidences 0.8,
// 0.55, 0.45 and 0.38.
template <typename MetricType>
MetricType OnWorkedExample() {
  const Tensor outputs({4, 3}, {0.80F, 0.10F, 0.10F,  //
                                0.20F, 0.55F, 0.25F,  //
                                0.45F, 0.15F, 0.40F,  //
                                0.30F, 0.32F, 0.38F});
  const Tensor targets({4, 3}, {1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0});
  MetricType metric;
  metric.AddResults(outputs, targets);
  return metric;
}

}  // namespace neural::testing
