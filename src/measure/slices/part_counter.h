#pragma once

#include <span>
#include <vector>

#include "neural/metrics/evaluation.h"

namespace neural::metrics {

// Counts the slices of an evaluation, or its classes, at thresholds that are chosen afterwards.
class PartCounter {
 public:
  // The evaluation has scores and is not bounded. `falling` runs from the highest threshold down.
  PartCounter(const Evaluation& evaluation, std::span<const double> falling);

  // The outcomes at each threshold, in one pass over the part's rows.
  std::vector<WeightedOutcomes> Count(const Slice& part) const;

 private:
  std::vector<double> cuts_;  // The lowest rank that each threshold accepts.
};

}  // namespace neural::metrics
