#pragma once

#include <string>

#include "neural/metrics/metrics.h"

namespace neural::metrics {

// The share of rows answered with confidence: (TP + FP) / rows.
class Coverage : public Metric {
 public:
  using Metric::Metric;

  std::string GetName() const override { return "coverage"; }

  double Calculate(double threshold = kDefaultThreshold) const override {
    return CountOutcomes(threshold).coverage();
  }
};

}  // namespace neural::metrics
