#include "certify/choosing/shortfall.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <tuple>

#include "certify/bounds/band.h"
#include "measure/base/binomial.h"

namespace neural::metrics {
namespace {

// An estimate of rows, rounded up to two digits. None where it is beyond any data set.
std::optional<int64_t> RoughRows(double rows) {
  if (!(rows < 1e15)) return std::nullopt;
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(rows)) - 1));
  return static_cast<int64_t>(std::ceil(rows / unit) * unit);
}

// Targets worth suggesting, ascending: 0.001 apart up to 0.99, then 0.0001 apart up to 0.999, and
// so on. Each is the very number that its decimal digits are read as.
std::vector<double> RoundTargetsBelow(double limit) {
  std::vector<double> targets;
  for (int64_t scale = 1000; scale <= 10'000'000'000; scale *= 10) {
    for (int64_t short_by = scale == 1000 ? 999 : 99; short_by >= 10; --short_by) {
      const double target = Ratio(scale - short_by, scale);
      if (target < limit) targets.push_back(target);
    }
  }
  return targets;
}

std::optional<double> BestCertifiablePrecision(Trials trials, double limit, double risk) {
  const std::vector<double> targets = RoundTargetsBelow(limit);
  auto end = std::ranges::partition_point(targets, [&](double target) {
    return std::ranges::all_of(trials, [&](const Trial& trial) {
      return LastPlausiblePoint(*trial.curve, target, risk * trial.risk_factor).has_value();
    });
  });
  // Each target has a band of its own, and a lower one is not always easier: so no bisection here.
  while (end != targets.begin()) {
    if (LastPointPassing(trials, *--end, risk)) return *end;
  }
  return std::nullopt;
}

std::optional<double> BestCertifiableRecall(Trials trials, double limit, double risk) {
  const std::vector<double> targets = RoundTargetsBelow(limit);
  const auto end = std::ranges::partition_point(
      targets, [&](double target) { return FirstPointKeeping(trials, target, risk).has_value(); });
  return end == targets.begin() ? std::nullopt : std::optional(end[-1]);
}

// Of equally precise points, the one with the most rows.
size_t MostPrecisePoint(const Curve& curve) {
  size_t best = 0;
  for (size_t point = 1; point < curve.size(); ++point) {
    if (curve.At(point).precision() >= curve.At(best).precision()) best = point;
  }
  return best;
}

// Of the points that reach `precision`, of which there must be one, the least likely to do so by
// luck. A run of points is no better than its first point's errors among its last point's rows, so
// splitting the most promising run each time finds it with few of the costly binomial tails.
size_t StrongestPoint(const Curve& curve, double precision) {
  using Run = std::tuple<double, size_t, size_t>;  // The bound, and the first and last point.
  std::priority_queue<Run, std::vector<Run>, std::greater<>> runs;
  const auto consider = [&](size_t first, size_t last) {
    const int64_t errors = ErrorsAt(curve, first);
    const int64_t accepted = AcceptedAt(curve, last);
    if (Ratio(accepted - errors, accepted) < precision) return;
    runs.emplace(BinomialCdf(errors, accepted, 1 - precision), first, last);
  };
  consider(0, curve.size() - 1);
  while (true) {
    const auto [bound, first, last] = runs.top();
    if (first == last) return first;
    runs.pop();
    const size_t middle = first + (last - first) / 2;
    consider(first, middle);
    consider(middle + 1, last);
  }
}

// The rows that would certify `precision` four times in five, if `seen` is how the threshold truly
// does: a power calculation in the normal approximation. The band asks for about 2.4 standard
// deviations at a risk of 0.05, and for more where less of the risk has been released.
std::optional<int64_t> RowsToCertify(const WeightedOutcomes& seen, double precision, double risk) {
  // A handful of rows says nothing of their precision, least of all as the best few among many.
  const bool handful = seen.accepted() < (seen.coverage() < 0.1 ? 20 : 10);
  if (seen.precision() <= precision || handful) return std::nullopt;
  const double allowed = 1 - precision;
  const double observed = 1 - seen.precision();
  const double released = risk * std::sqrt(seen.coverage());
  const double deviations = 2.4 * std::sqrt(std::log(released) / std::log(0.05));
  const double root =
      (deviations * std::sqrt(allowed) + 0.84 * std::sqrt(observed)) / (allowed - observed);
  const double rows = root * root / seen.coverage();
  // The rows at hand have just failed, whatever the approximation says.
  return RoughRows(std::max(rows, seen.rows() + 1));
}

Shortfall PrecisionShortfallOn(const Curve& curve, const ThresholdTarget& target, double risk) {
  const int64_t rows = RowsOf(curve);
  const int64_t minimum = MinimumRows(target.value, risk);
  const Shortfall too_few = {.minimum_rows = minimum, .rows = static_cast<double>(rows)};
  if (curve.size() == 0) return too_few;
  const Shortfall::Point most_precise = PointOf(curve, MostPrecisePoint(curve));
  Shortfall shortfall{.cause = Shortfall::Cause::kNeverReached, .closest = most_precise};
  if (target.empirical) return shortfall;

  const bool reached = most_precise.outcomes.precision() >= target.value;
  if (rows < minimum) {
    shortfall = too_few;
  } else if (reached) {
    shortfall = {.cause = Shortfall::Cause::kShortOfEvidence};
  }
  if (!target.advise || !reached) return shortfall;

  const size_t strongest = StrongestPoint(curve, target.value);
  shortfall.rows_needed = RowsToCertify(curve.At(strongest), target.value, risk);
  if (shortfall.cause == Shortfall::Cause::kShortOfEvidence) {
    const int64_t accepted = AcceptedAt(curve, strongest);
    shortfall.closest = PointOf(curve, strongest);
    shortfall.tolerated_errors = ErrorBand(rows, target.value, risk, accepted).Tolerated(accepted);
  }
  return shortfall;
}

// The trial to explain: the last that fails by itself, since all rows come first and say least
// about what is lacking. There may be none, where each passes at thresholds of its own.
template <typename Passes>
std::optional<size_t> FailingTrial(Trials trials, const Passes& passes) {
  for (size_t i = trials.size(); i-- > 0;) {
    if (trials.size() == 1 || !passes(trials.subspan(i, 1))) return i;
  }
  return std::nullopt;
}

}  // namespace

Shortfall ExplainPrecisionShortfall(Trials trials, const ThresholdTarget& target) {
  const double risk = 1 - target.level;
  Shortfall shortfall{.cause = Shortfall::Cause::kShortOfEvidence};
  const auto passes = [&](Trials one) { return LastPointPassing(one, target.value, risk); };
  if (const auto failing = FailingTrial(trials, passes)) {
    const Trial& trial = trials[*failing];
    shortfall = PrecisionShortfallOn(*trial.curve, target, risk * trial.risk_factor);
    if (*failing > 0) shortfall.key = *failing - 1;
  }
  if (target.advise && !target.empirical) {
    shortfall.certifiable_target = BestCertifiablePrecision(trials, target.value, risk);
  }
  return shortfall;
}

Shortfall ExplainRecallShortfall(Trials trials, const ThresholdTarget& target) {
  const double risk = 1 - target.level;
  const auto passes = [&](Trials one) { return FirstPointKeeping(one, target.value, risk); };
  const size_t failing = FailingTrial(trials, passes).value_or(0);
  const Trial& trial = trials[failing];
  const int64_t minimum = MinimumRows(target.value, risk * trial.risk_factor);
  Shortfall shortfall{.minimum_rows = minimum, .rows = trial.positives()};
  if (trial.positives() >= static_cast<double>(minimum)) {
    shortfall = {.cause = Shortfall::Cause::kTooManyUnusual};
  } else if (target.advise) {
    const double rows_a_positive = trial.rows() / trial.positives();
    shortfall.rows_needed = RoughRows(static_cast<double>(minimum) * rows_a_positive);
  }
  if (target.advise)
    shortfall.certifiable_target = BestCertifiableRecall(trials, target.value, risk);
  if (failing > 0) shortfall.key = failing - 1;
  return shortfall;
}

}  // namespace neural::metrics
