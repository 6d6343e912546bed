#pragma once

#include "neural/metrics/threshold.h"

namespace neural::metrics {

// As JSON and policies spell it: "precision", "recall", "best_f1", "cost", "npv" or "coverage".
const char* GoalName(Goal goal);
// The same, or "triage".
const char* GoalName(const ThresholdTarget& target);

struct RowsAtHand {
  View view = View::kTop1;
  bool has_scores = true;
  bool weighted = false;
  bool bounded = false;
};

// Throws Error, with the reason, for a target that such rows cannot serve.
void CheckTargetFits(const ThresholdTarget& target, const RowsAtHand& rows);

}  // namespace neural::metrics
