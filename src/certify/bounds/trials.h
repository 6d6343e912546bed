#pragma once

#include <optional>
#include <span>
#include <vector>

#include "neural/metrics/threshold.h"

// A file cannot say how it was sampled. So a threshold is certified only if it passes on all rows,
// and on one row of each group. Whichever of these is the independent sample, the result is among
// its certified thresholds, and so the risk is not split between them.
namespace neural::metrics {

// Rows that a threshold must pass on.
struct Trial {
  const Curve* curve = nullptr;  // Of the rows that a threshold may decide.
  double undecidable = 0;        // The other rows. For a recall, their positives are
  double found = 0;              // either found by a person,
  double lost = 0;               // or lost.
  double risk_factor = 1;        // Its risk over that of the first trial.

  double rows() const { return curve->positives() + curve->negatives() + undecidable; }
  double positives() const { return curve->positives() + found + lost; }
};

// All rows, and then a draw of them for each key. A point is one of the first trial's curve.
using Trials = std::span<const Trial>;

// The points whose precision every trial certifies, in order, and the last of them.
std::vector<size_t> PointsPassing(Trials trials, double precision, double risk);
std::optional<size_t> LastPointPassing(Trials trials, double precision, double risk);

// The first point whose recall every trial certifies.
std::optional<size_t> FirstPointKeeping(Trials trials, double recall, double risk);

// How many points of the curve have at least this score.
size_t PointsFrom(const Curve& curve, double score);

}  // namespace neural::metrics
