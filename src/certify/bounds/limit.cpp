#include "certify/bounds/limit.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/score_type.h"

namespace neural::metrics {

double LimitBelow(double score, double next_lower, ScoreType type) {
  constexpr double kFarthest = 2e-5;
  if (!std::isfinite(score)) return score;
  const double reach = std::min(kFarthest, (score - next_lower) / 2);
  // The ends are often round themselves, and the slack keeps a rounding error from losing them.
  const double slack = reach * 1e-9;
  const double lowest = score - reach - slack;
  const double highest = score - reach / 2 + slack;
  for (int digits = 1; digits <= std::numeric_limits<double>::max_digits10; ++digits) {
    // If any decimal of these digits is in the range, the one nearest to its middle is.
    const double middle = lowest <= 0 && highest >= 0 ? 0 : score - reach * 0.750001;
    const double limit = WithDigits(middle, digits);
    if (limit < lowest || limit > highest) continue;
    if (limit <= score && RoundTo(type, limit) > next_lower) return limit;
    break;
  }
  return ShortestEquivalent(type, score);
}

}  // namespace neural::metrics
