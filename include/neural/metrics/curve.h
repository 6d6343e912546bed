#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "neural/core/predictions.h"
#include "neural/core/thread_pool.h"
#include "neural/metrics/outcomes.h"

namespace neural::metrics {

// The outcomes at every threshold that makes a difference: one point for each distinct score, from
// the highest down. The precision-recall, ROC and risk-coverage curves are all read off it.
struct Curve {
  std::vector<double> thresholds;
  std::vector<double> true_positives;   // Positive rows with score >= thresholds[i].
  std::vector<double> false_positives;  // Negative rows with score >= thresholds[i].

  size_t size() const { return thresholds.size(); }
  double positives() const { return true_positives.empty() ? 0 : true_positives.back(); }
  double negatives() const { return false_positives.empty() ? 0 : false_positives.back(); }
  WeightedOutcomes At(size_t point) const {
    return {true_positives[point], false_positives[point], negatives() - false_positives[point],
            positives() - true_positives[point]};
  }
};

// Areas under the curves; undefined where the rows cannot give one.
struct Areas {
  double average_precision = kUndefined;  // Step-wise, with no interpolation.
  double roc_auc = kUndefined;            // Ties count half.
};

// Rows of (score, positive) in the caller's memory.
struct ScoredRows {
  ScoreMatrix scores;                 // One column.
  std::span<const uint8_t> positive;  // 0 or 1.
  std::span<const double> weights;    // May be empty. Rows of weight 0 are left out.
};

// Both are exact. They throw Error for a NaN score, a bad weight or columns of different length.
Curve ComputeCurve(const ScoredRows& rows, ThreadPool& pool);
Areas ComputeAreas(const ScoredRows& rows, ThreadPool& pool);

}  // namespace neural::metrics
