#pragma once

#include <optional>
#include <vector>

#include "neural/metrics/threshold.h"

namespace neural::metrics {

// The targets as a user names them: the flags of `neural threshold`.
struct Goals {
  std::optional<double> precision;
  std::optional<double> recall;
  std::optional<double> npv;
  std::optional<double> coverage;
  bool best_f1 = false;
  std::vector<double> costs;  // Of a false positive and of a false negative.
  std::optional<double> accuracy;
};

// `target` with that goal. Throws Error unless there is exactly one, or the two of a triage.
ThresholdTarget WithGoals(const Goals& goals, ThresholdTarget target = {});

}  // namespace neural::metrics
