#pragma once

#include "neural/metrics/threshold.h"

namespace neural::metrics {

// As JSON and policies spell it: "precision", "recall", "best_f1", "cost", "npv" and so on.
const char* GoalName(Goal goal);
// The same, or "triage".
const char* GoalName(const ThresholdTarget& target);

struct RowsAtHand {
  View view = View::kTop1;
  bool has_scores = true;
  bool weighted = false;
  bool bounded = false;
  bool has_dear_model = false;
};

// Whether the target picks the class view, where no option has picked a view.
inline bool TakesClassView(const ThresholdTarget& target, size_t scored_classes) {
  return target.needs_class_view() && scored_classes == 2;
}

// Throws Error, with the reason, for a target that such rows cannot serve.
void CheckTargetFits(const ThresholdTarget& target, const RowsAtHand& rows);

}  // namespace neural::metrics
