#include "certify/choosing/one_side.h"

#include <variant>

#include "certify/choosing/shortfall.h"

namespace neural::metrics {
namespace {

// The chosen point of the curve, or why there is none.
using PointOrShortfall = std::variant<size_t, Shortfall>;

// The first point at which merit(outcomes) is highest.
template <typename Merit>
size_t BestPointBy(const Curve& curve, const Merit& merit) {
  size_t best = 0;
  for (size_t point = 1; point < curve.size(); ++point) {
    if (merit(curve.At(point)) > merit(curve.At(best))) best = point;
  }
  return best;
}

// The first point at which reaches(outcomes). Only undecidable rows can leave none.
template <typename Reaches>
PointOrShortfall FirstPointThat(const Curve& curve, const Reaches& reaches) {
  for (size_t point = 0; point < curve.size(); ++point) {
    if (reaches(curve.At(point))) return point;
  }
  return Shortfall{.cause = Shortfall::Cause::kTooManyUnusual};
}

PointOrShortfall ChooseForPrecision(Trials trials, const ThresholdTarget& target) {
  const Curve& curve = *trials.front().curve;
  if (target.empirical) {
    for (size_t point = curve.size(); point-- > 0;) {
      if (curve.At(point).precision() >= target.value) return point;
    }
  } else if (const auto point = LastPointPassing(trials, target.value, 1 - target.level)) {
    return *point;
  }
  return ExplainPrecisionShortfall(trials, target);
}

PointOrShortfall ChooseForRecall(Trials trials, const ThresholdTarget& target) {
  if (target.empirical) {
    const Trial& all = trials.front();
    if (all.positives() == 0) return Shortfall{.cause = Shortfall::Cause::kNoPositives};
    return FirstPointThat(*all.curve, [&](const WeightedOutcomes& at) {
      return (at.true_positives + all.found) / all.positives() >= target.value;
    });
  }
  if (const auto point = FirstPointKeeping(trials, target.value, 1 - target.level)) return *point;
  return ExplainRecallShortfall(trials, target);
}

PointOrShortfall ChooseForF1(const Curve& curve) {
  if (curve.positives() == 0) return Shortfall{.cause = Shortfall::Cause::kNoPositives};
  return BestPointBy(curve, [](const auto& at) { return at.f1(); });
}

PointOrShortfall ChooseForCost(const Curve& curve, const ThresholdTarget& target) {
  const size_t point = BestPointBy(curve, [&](const auto& at) { return -target.CostOf(at); });
  if (target.CostOf(curve.At(point)) <= target.CostOf(AcceptingNothing(curve))) return point;
  return Shortfall{.cause = Shortfall::Cause::kNothingIsCheaper, .closest = PointOf(curve, point)};
}

PointOrShortfall ChoosePoint(Trials trials, const ThresholdTarget& target) {
  if (target.goal == Goal::kPrecision) return ChooseForPrecision(trials, target);
  if (target.goal == Goal::kRecall) return ChooseForRecall(trials, target);
  const Curve& curve = *trials.front().curve;
  if (target.goal == Goal::kCoverage) {
    return FirstPointThat(curve, [&](const WeightedOutcomes& at) {
      return at.accepted() / (at.rows() + trials.front().undecidable) >= target.value;
    });
  }
  return target.goal == Goal::kBestF1 ? ChooseForF1(curve) : ChooseForCost(curve, target);
}

}  // namespace

ThresholdChoice ChooseOneSide(Trials trials, const ThresholdTarget& target) {
  const Curve& curve = *trials.front().curve;
  ThresholdChoice choice{.target = target, .outcomes = AcceptingNothing(curve)};
  const PointOrShortfall chosen = ChoosePoint(trials, target);
  if (const size_t* point = std::get_if<size_t>(&chosen)) {
    choice.threshold = curve.thresholds[*point];
    choice.outcomes = curve.At(*point);
  } else {
    choice.shortfall = std::get<Shortfall>(chosen);
  }
  return choice;
}

}  // namespace neural::metrics
