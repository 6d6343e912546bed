#include "neural/metrics/threshold.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <variant>

#include "metrics/threshold/certify.h"
#include "metrics/threshold/shortfall.h"
#include "neural/core/error.h"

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

PointOrShortfall ChooseForPrecision(const Curve& curve, const ThresholdTarget& target) {
  if (target.empirical) {
    for (size_t point = curve.size(); point-- > 0;) {
      if (curve.At(point).precision() >= target.value) return point;
    }
  } else if (const auto point = CertifyPrecision(curve, target.value, 1 - target.level)) {
    return *point;
  }
  return ExplainPrecisionShortfall(curve, target);
}

PointOrShortfall ChooseForRecall(const Curve& curve, const ThresholdTarget& target) {
  if (target.empirical) {
    if (curve.positives() == 0) return Shortfall{.cause = Shortfall::Cause::kNoPositives};
    return BestPointBy(curve, [&](const auto& at) { return at.recall() >= target.value; });
  }
  if (const auto point = CertifyRecall(curve, target.value, 1 - target.level)) return *point;
  return ExplainRecallShortfall(curve, target);
}

PointOrShortfall ChooseForF1(const Curve& curve) {
  if (curve.positives() == 0) return Shortfall{.cause = Shortfall::Cause::kNoPositives};
  return BestPointBy(curve, [](const auto& at) { return at.f1(); });
}

WeightedOutcomes AcceptingNothing(const Curve& curve) {
  return {.true_negatives = curve.negatives(), .false_negatives = curve.positives()};
}

PointOrShortfall ChooseForCost(const Curve& curve, const ThresholdTarget& target) {
  const size_t point = BestPointBy(curve, [&](const auto& at) { return -target.CostOf(at); });
  if (target.CostOf(curve.At(point)) <= target.CostOf(AcceptingNothing(curve))) return point;
  return Shortfall{.cause = Shortfall::Cause::kNothingIsCheaper, .closest = PointOf(curve, point)};
}

PointOrShortfall ChoosePoint(const Curve& curve, const ThresholdTarget& target) {
  if (target.goal == Goal::kPrecision) return ChooseForPrecision(curve, target);
  if (target.goal == Goal::kRecall) return ChooseForRecall(curve, target);
  return target.goal == Goal::kBestF1 ? ChooseForF1(curve) : ChooseForCost(curve, target);
}

void CheckTargetShare(const ThresholdTarget& target) {
  const char* name = target.goal == Goal::kPrecision ? "precision" : "recall";
  if (target.value == 1 && !target.empirical) {
    throw Error(fmt::format("No number of rows can guarantee a {} of 1.", name),
                "Ask for less, such as 0.999, or read it off these rows with --empirical.");
  }
  if (!(target.value > 0 && target.value <= 1)) {
    throw Error(fmt::format("The target {} is {}, not between 0 and 1.", name, target.value),
                "Give it as a share, such as 0.99.");
  }
}

void CheckTargetCosts(double false_positive, double false_negative) {
  const double sum = false_positive + false_negative;
  if (false_positive < 0 || false_negative < 0 || sum == 0 || !std::isfinite(sum)) {
    throw Error(fmt::format("The costs are {} and {}.", false_positive, false_negative),
                "Give two finite costs, neither negative and not both 0, such as 10,1.");
  }
}

}  // namespace

void ThresholdTarget::Check() const {
  if (has_value()) CheckTargetShare(*this);
  if (goal == Goal::kCost) CheckTargetCosts(false_positive_cost, false_negative_cost);
  if (!(level > 0.5 && level < 1)) {
    throw Error(fmt::format("The level is {}, not between 0.5 and 1.", level),
                "Give the share of samples in which the guarantee must hold, such as 0.95.");
  }
}

ThresholdChoice ChooseThreshold(const Curve& curve, const ThresholdTarget& target) {
  target.Check();
  if (curve.size() == 0) throw Error("There are no scored rows to choose a threshold from.");
  ThresholdChoice choice{.target = target, .outcomes = AcceptingNothing(curve)};
  const PointOrShortfall chosen = ChoosePoint(curve, target);
  if (const size_t* point = std::get_if<size_t>(&chosen)) {
    choice.threshold = curve.thresholds[*point];
    choice.outcomes = curve.At(*point);
  } else {
    choice.shortfall = std::get<Shortfall>(chosen);
  }
  return choice;
}

}  // namespace neural::metrics
