#pragma once

#include <string>

#include "neural/metrics/metrics.h"

namespace neural::metrics {

// Of the right answers, the share given with confidence: TP / (TP + FN). It is 1 at threshold 0
// for any model, so read it beside Coverage.
class Recall : public Metric {
 public:
  using Metric::Metric;

  std::string GetName() const override { return "recall"; }

  double Calculate(double threshold = kDefaultThreshold) const override {
    return CountOutcomes(threshold).recall();
  }
};

}  // namespace neural::metrics
