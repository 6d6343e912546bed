#include "certify/choosing/deferral.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "certify/bounds/band.h"
#include "certify/bounds/limit.h"
#include "certify/choosing/shortfall.h"
#include "core/score_type.h"
#include "measure/base/binomial.h"

namespace neural::metrics {
namespace {

constexpr double kUnderAllScores = -std::numeric_limits<double>::infinity();

// The wrong answers among all rows, when the cheap model takes the first `points` of its curve.
int64_t ErrorsOfBoth(const Trial& cheap, const Trial& dear, size_t points) {
  const auto alone = static_cast<int64_t>(dear.rows() - dear.positives());
  if (points == 0) return alone;
  return alone + ErrorsAt(*cheap.curve, points - 1) - ErrorsAt(*dear.curve, points - 1);
}

int64_t AllowedErrors(const Trial& trial, const ThresholdTarget& target) {
  if (target.empirical) return static_cast<int64_t>(trial.rows() * (1 - target.value) + 1e-9);
  return MostSuccessesInTail(static_cast<int64_t>(trial.rows()), 1 - target.value,
                             1 - target.level);
}

// The errors may fall again further down, but the proof holds only up to the first failure.
double FirstFailingScore(const Trial& cheap, const Trial& dear, int64_t allowed) {
  for (size_t point = 0; point < cheap.curve->size(); ++point) {
    if (ErrorsOfBoth(cheap, dear, point + 1) > allowed) return cheap.curve->thresholds[point];
  }
  return kUnderAllScores;
}

// Every limit above the failing score is certified, so this one lies just above it.
double DeferralLimit(double failing, double last_taken, const CutRules& rules) {
  if (failing == kUnderAllScores) {
    const double limit = LimitBelow(last_taken, kUnderAllScores, rules.type);
    return rules.kind == ScoreKind::kRaw ? limit : std::min(limit, 0.0);
  }
  const double limit = LimitAbove(failing, last_taken, rules.type);
  return RoundTo(rules.type, limit) > failing ? limit : LimitBelow(last_taken, failing, rules.type);
}

}  // namespace

ThresholdChoice ChooseDeferral(Trials cheap, Trials dear, const ThresholdTarget& target,
                               const CutRules& rules) {
  const Curve& curve = *cheap.front().curve;
  const int64_t dear_errors = ErrorsOfBoth(cheap.front(), dear.front(), 0);
  ThresholdChoice choice = NoCut(cheap, target);
  choice.deferral = {dear_errors, dear_errors, AllowedErrors(cheap.front(), target)};
  double failing = kUnderAllScores;
  for (size_t i = cheap.size(); i-- > 0;) {
    const int64_t allowed = AllowedErrors(cheap[i], target);
    if (ErrorsOfBoth(cheap[i], dear[i], 0) <= allowed) {
      failing = std::max(failing, FirstFailingScore(cheap[i], dear[i], allowed));
      continue;
    }
    Shortfall& shortfall = choice.shortfall.emplace(Shortfall{.rows = cheap[i].rows()});
    if (allowed < 0) {
      shortfall.minimum_rows = MinimumRows(target.value, 1 - target.level);
    } else {
      shortfall.cause = Shortfall::Cause::kDearModelErrs;
      shortfall.tolerated_errors = allowed;
    }
    if (i > 0) shortfall.key = i - 1;
    return choice;
  }
  if (curve.size() == 0) return choice;
  const size_t points = PointsFrom(curve, std::nextafter(failing, -kUnderAllScores));
  if (points == 0) {
    choice.shortfall = {.cause = Shortfall::Cause::kNeverReached, .closest = PointOf(curve, 0)};
    return choice;
  }
  const double last_taken = curve.thresholds[points - 1];
  choice.shortfall.reset();
  choice.threshold = ShortestEquivalent(rules.type, last_taken);
  choice.limit = DeferralLimit(failing, last_taken, rules);
  choice.outcomes = curve.At(points - 1);
  AddUndecidable(cheap.front(), choice);
  choice.deferral->errors = ErrorsOfBoth(cheap.front(), dear.front(), points);
  return choice;
}

}  // namespace neural::metrics
