#pragma once

#include <string>

#include "neural/metrics/metrics.h"

namespace neural::metrics {

// The share of rows where confidence and rightness agree: (TP + TN) / rows.
class DecisionAccuracy : public Metric {
 public:
  using Metric::Metric;

  std::string GetName() const override { return "decision_accuracy"; }

  double Calculate(double threshold = kDefaultThreshold) const override {
    return CountOutcomes(threshold).decision_accuracy();
  }
};

}  // namespace neural::metrics
