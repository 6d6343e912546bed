#include "certify/choosing/triage.h"

#include <cmath>
#include <tuple>
#include <vector>

#include "certify/choosing/one_side.h"
#include "certify/choosing/shortfall.h"

namespace neural::metrics {
namespace {

// From the lowest score up, so that an NPV is a precision. Its thresholds are negated.
Curve MirroredCurve(const Curve& curve) {
  const size_t size = curve.size();
  Curve mirrored{std::vector<double>(size), std::vector<double>(size), std::vector<double>(size)};
  for (size_t point = 0; point < size; ++point) {
    const WeightedOutcomes above = point == 0 ? AcceptingNothing(curve) : curve.At(point - 1);
    mirrored.thresholds[size - 1 - point] = -curve.thresholds[point];
    mirrored.true_positives[size - 1 - point] = above.true_negatives;
    mirrored.false_positives[size - 1 - point] = above.false_negatives;
  }
  return mirrored;
}

// The same trials on mirrored curves, which it owns.
class MirroredTrials {
 public:
  explicit MirroredTrials(Trials trials) : curves_(trials.size()) {
    for (size_t i = 0; i < trials.size(); ++i) {
      curves_[i] = MirroredCurve(*trials[i].curve);
      trials_.push_back({.curve = &curves_[i], .risk_factor = trials[i].risk_factor});
    }
  }

  Trials trials() const { return trials_; }

 private:
  std::vector<Curve> curves_;
  std::vector<Trial> trials_;
};

Rejection RejectionOfMirrored(double threshold, const WeightedOutcomes& at) {
  return {-threshold, at.true_positives, at.false_positives};
}

Shortfall Unmirrored(Shortfall shortfall) {
  if (auto& closest = shortfall.closest) {
    closest = Shortfall::Point{-closest->threshold, Mirrored(closest->outcomes)};
  }
  return shortfall;
}

// Each side of a triage takes half the risk.
ThresholdTarget SideOfTriage(ThresholdTarget target, Goal goal, double value) {
  target.goal = goal;
  target.value = value;
  target.level = 1 - (1 - target.level) / 2;
  target.reject.reset();
  return target;
}

// How many points one side may take: none, or up to any point that meets its precision.
std::vector<size_t> ReachesOfSide(Trials trials, const ThresholdTarget& side) {
  const Curve& curve = *trials.front().curve;
  std::vector<size_t> reaches;
  if (side.empirical) {
    for (size_t point = 0; point < curve.size(); ++point) {
      if (curve.At(point).precision() >= side.value) reaches.push_back(point);
    }
  } else {
    reaches = PointsPassing(trials, side.value, 1 - side.level);
  }
  for (size_t& point : reaches) ++point;
  reaches.insert(reaches.begin(), 0);
  return reaches;
}

WeightedOutcomes OutcomesWithin(const Curve& curve, size_t reach) {
  return reach == 0 ? AcceptingNothing(curve) : curve.At(reach - 1);
}

Shortfall ShortfallOfSide(Trials trials, const ThresholdTarget& side, bool had_a_choice) {
  if (had_a_choice) return {.cause = Shortfall::Cause::kOtherSideSuffices};
  return ExplainPrecisionShortfall(trials, side);
}

// Moving one threshold to meet the other could land it where it is not certified. So of the pairs
// that do not overlap, this takes the one that decides most rows, and then errs least.
ThresholdChoice TriageByNpv(Trials trials, const ThresholdTarget& target) {
  const MirroredTrials from_below(trials);
  const Curve& curve = *trials.front().curve;
  const Curve& mirrored = *from_below.trials().front().curve;
  const ThresholdTarget high_side = SideOfTriage(target, Goal::kPrecision, target.value);
  const ThresholdTarget low_side = SideOfTriage(target, Goal::kPrecision, target.reject->value);
  const std::vector<size_t> highs = ReachesOfSide(trials, high_side);
  const std::vector<size_t> lows = ReachesOfSide(from_below.trials(), low_side);
  const auto merit = [&](size_t high, size_t low) {
    const WeightedOutcomes top = OutcomesWithin(curve, high);
    const WeightedOutcomes bottom = OutcomesWithin(mirrored, low);
    // Exactly 0 where the two sides meet: subtracting sums of weights could leave a rounding error.
    const double left =
        high + low == curve.size() ? 0 : top.rows() - top.accepted() - bottom.accepted();
    return std::tuple(-left, -(top.false_positives + bottom.false_positives));
  };
  size_t best_high = 0;
  size_t best_low = lows.back();
  auto low = lows.rbegin();
  for (const size_t high : highs) {
    while (high + *low > curve.size()) ++low;
    if (merit(high, *low) > merit(best_high, best_low))
      std::tie(best_high, best_low) = std::tuple(high, *low);
  }

  ThresholdChoice choice{.target = target, .outcomes = OutcomesWithin(curve, best_high)};
  if (best_high > 0) {
    choice.threshold = curve.thresholds[best_high - 1];
  } else {
    choice.shortfall = ShortfallOfSide(trials, high_side, highs.size() > 1);
  }
  if (best_low > 0) {
    choice.rejection =
        RejectionOfMirrored(mirrored.thresholds[best_low - 1], mirrored.At(best_low - 1));
  } else {
    choice.reject_shortfall =
        Unmirrored(ShortfallOfSide(from_below.trials(), low_side, lows.size() > 1));
  }
  return choice;
}

// A recall that holds at one threshold holds at every lower one.
ThresholdChoice TriageByRecall(Trials trials, const ThresholdTarget& target) {
  ThresholdChoice choice =
      ChooseOneSide(trials, SideOfTriage(target, Goal::kPrecision, target.value));
  const ThresholdChoice low =
      ChooseOneSide(trials, SideOfTriage(target, Goal::kRecall, target.reject->value));
  choice.target = target;
  choice.reject_shortfall = low.shortfall;
  if (low.met()) {
    const ThresholdChoice& lower = choice.met() && choice.threshold < low.threshold ? choice : low;
    choice.rejection = RejectionBelow(lower.threshold, lower.outcomes);
  }
  return choice;
}

}  // namespace

ThresholdChoice ChooseForNpv(Trials trials, const ThresholdTarget& target) {
  ThresholdTarget as_precision = target;
  as_precision.goal = Goal::kPrecision;
  const ThresholdChoice low = ChooseOneSide(MirroredTrials(trials).trials(), as_precision);
  ThresholdChoice choice{.target = target, .outcomes = AcceptingNothing(*trials.front().curve)};
  if (low.met()) {
    choice.rejection = RejectionOfMirrored(low.threshold, low.outcomes);
  } else {
    choice.shortfall = Unmirrored(*low.shortfall);
  }
  return choice;
}

ThresholdChoice ChooseTriage(Trials trials, const ThresholdTarget& target) {
  ThresholdChoice choice =
      target.rejects_by_npv() ? TriageByNpv(trials, target) : TriageByRecall(trials, target);
  if (!choice.shortfall) choice.shortfall = choice.reject_shortfall;
  return choice;
}

}  // namespace neural::metrics
