#pragma once

#include <string>

#include "neural/metrics/metrics.h"

namespace neural::metrics {

// The harmonic mean of precision and recall: 2 TP / (2 TP + FP + FN).
class F1 : public Metric {
 public:
  using Metric::Metric;

  std::string GetName() const override { return "f1"; }

  double Calculate(double threshold = kDefaultThreshold) const override {
    return CountOutcomes(threshold).f1();
  }
};

}  // namespace neural::metrics
