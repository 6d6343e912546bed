#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "measure/base/archive.h"
#include "neural/metrics/evaluation.h"

namespace neural::metrics {

// The four outcomes at thresholds that are known in advance, in one pass and with no sort.
class ThresholdCounter {
 public:
  // Thresholds are rounded to `type`. Throws Error for one that is NaN.
  ThresholdCounter(std::span<const double> thresholds, ScoreType type);

  // `weights` may be empty.
  void Add(std::span<const double> scores, std::span<const uint8_t> positive,
           std::span<const double> weights);
  void Merge(const ThresholdCounter& other);
  void Transfer(Archive& archive);

  // `threshold` is one of those given.
  WeightedOutcomes At(double threshold) const;

  // In the order given.
  std::vector<ThresholdFigures> Describe(bool weighted) const;

 private:
  // How many of the thresholds a score reaches.
  size_t Reached(double score) const;

  ScoreType type_;
  std::vector<double> given_;
  std::vector<double> ascending_;  // And rounded.
  std::vector<double> rows_;       // [thresholds reached][negative, positive]
};

// The outcomes with their intervals.
ThresholdFigures DescribeThreshold(double threshold, const WeightedOutcomes& outcomes,
                                   bool weighted);

}  // namespace neural::metrics
