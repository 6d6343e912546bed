#pragma once

#include "certify/bounds/trials.h"

// The thresholds of one part, with their limits and with the counts of all its rows.
namespace neural::metrics {

struct CutRules {
  View view = View::kTop1;
  ScoreType type = ScoreType::kFloat64;
  ScoreKind kind = ScoreKind::kProbability;
  bool bounded = false;
};

// For a checked target that does not defer.
ThresholdChoice ChooseCut(Trials trials, const ThresholdTarget& target, const CutRules& rules);

// No threshold, for want of rows.
ThresholdChoice NoCut(Trials trials, const ThresholdTarget& target);

// Counts the rows that no threshold may decide as not accepted.
void AddUndecidable(const Trial& all, ThresholdChoice& choice);

}  // namespace neural::metrics
