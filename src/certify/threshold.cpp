#include "neural/metrics/threshold.h"

#include <variant>

#include "certify/certify.h"
#include "certify/shortfall.h"
#include "certify/triage.h"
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

PointOrShortfall ChooseForCost(const Curve& curve, const ThresholdTarget& target) {
  const size_t point = BestPointBy(curve, [&](const auto& at) { return -target.CostOf(at); });
  if (target.CostOf(curve.At(point)) <= target.CostOf(AcceptingNothing(curve))) return point;
  return Shortfall{.cause = Shortfall::Cause::kNothingIsCheaper, .closest = PointOf(curve, point)};
}

PointOrShortfall ChoosePoint(const Curve& curve, const ThresholdTarget& target) {
  if (target.goal == Goal::kPrecision) return ChooseForPrecision(curve, target);
  if (target.goal == Goal::kRecall) return ChooseForRecall(curve, target);
  if (target.goal == Goal::kCoverage) {
    return BestPointBy(curve, [&](const auto& at) { return at.coverage() >= target.value; });
  }
  return target.goal == Goal::kBestF1 ? ChooseForF1(curve) : ChooseForCost(curve, target);
}

}  // namespace

ThresholdChoice ChooseThreshold(const Curve& curve, const ThresholdTarget& target) {
  target.Check();
  if (curve.size() == 0) throw Error("There are no scored rows to choose a threshold from.");
  if (target.reject) return ChooseTriage(curve, target);
  if (target.goal == Goal::kNpv) return ChooseForNpv(curve, target);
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
