#pragma once

#include "neural/core/predictions.h"

// Another runtime may give a score other last bits. A limit that sat on the score of many tied rows
// would then drop them all, so it goes into the gap beside that score. It takes the same rows, and
// the proofs cover every threshold that does.
namespace neural::metrics {

// The limit for `>=` that takes `score` and not `next_lower`, which is -infinity where no score is
// lower. It is the shortest decimal from m/2 to m under the score, where m is the lesser of 2e-5
// and half the gap. Where scores of `type` leave no room for that, it is the score.
double LimitBelow(double score, double next_lower, ScoreType type = ScoreType::kFloat64);

// The same for `<=`.
inline double LimitAbove(double score, double next_higher, ScoreType type = ScoreType::kFloat64) {
  return 0 - LimitBelow(-score, -next_higher, type);
}

}  // namespace neural::metrics
