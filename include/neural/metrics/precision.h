#pragma once

#include <string>

#include "neural/metrics/metrics.h"

namespace neural::metrics {

// Of the answers given with confidence, the share that is right: TP / (TP + FP).
class Precision : public Metric {
 public:
  using Metric::Metric;

  std::string GetName() const override { return "precision"; }

  double Calculate(double threshold = kDefaultThreshold) const override {
    return CountOutcomes(threshold).precision();
  }
};

}  // namespace neural::metrics
