#pragma once

#include <cstddef>
#include <vector>

#include "neural/metrics/evaluation.h"

namespace neural::report {

// The axis along which a page lays out scores. Where probabilities pile up at 0 or 1 it is
// stretched: a position is then the decimal log-odds, about 2 for 0.99 and 3 for 0.999.
struct ScoreAxis {
  bool stretched = false;
  double lower = 0;  // The positions of its ends.
  double upper = 1;

  // The curve must have a point.
  static ScoreAxis For(const metrics::Curve& curve, ScoreKind kind);

  // From 0 at the lower end to 1 at the upper. Scores beyond the axis stand at its ends.
  double ShareOf(double score) const;
  double ScoreAt(double share) const;
};

// Rows in bins of equal width on an axis, from the lowest scores up.
struct ScoreHistogram {
  std::vector<double> positives;
  std::vector<double> negatives;
};

// A bin holds its lower edge, rounded to `type` as a threshold is.
ScoreHistogram CountAlong(const ScoreAxis& axis, size_t bins, const metrics::Curve& curve,
                          ScoreType type);

}  // namespace neural::report
