#include "report/words/round_threshold.h"

#include <cmath>
#include <limits>

#include "core/score_type.h"

namespace neural::report {

// Any threshold above the next lower score accepts the same rows, so take one that is easy to read.
double RoundestThreshold(const metrics::Curve& curve, size_t point, ScoreType type) {
  const double score = RoundTo(type, curve.thresholds[point]);
  const double below = point + 1 < curve.size() ? RoundTo(type, curve.thresholds[point + 1])
                                                : score - std::abs(score) / 10;
  for (int digits = 1; digits < std::numeric_limits<double>::max_digits10; ++digits) {
    for (const double value : {score, below / 2 + score / 2}) {
      const double candidate = WithDigits(value, digits);
      const double met = RoundTo(type, candidate);
      if (below < met && met <= score) return candidate;
    }
  }
  return ShortestEquivalent(type, score);
}

}  // namespace neural::report
