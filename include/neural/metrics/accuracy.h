#pragma once

#include <string>

#include "neural/metrics/metrics.h"

namespace neural::metrics {

// The share of answers that is right, confident or not: (TP + FN) / rows, at any threshold.
class Accuracy : public Metric {
 public:
  using Metric::Metric;

  std::string GetName() const override { return "accuracy"; }

  double Calculate(double threshold = kDefaultThreshold) const override {
    const Outcomes outcomes = CountOutcomes(threshold);
    return Ratio(outcomes.positives(), outcomes.rows());
  }
};

}  // namespace neural::metrics
