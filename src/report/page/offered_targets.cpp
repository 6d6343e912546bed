#include "report/page/offered_targets.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "certify/bounds/band.h"
#include "certify/choosing/one_side.h"
#include "certify/sample/sampling.h"
#include "measure/tally/class_averages.h"

namespace neural::report {
namespace {

constexpr std::array kRoundPrecisions = {0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05,
                                         0.1,   0.15,  0.2,   0.25, 0.3,  0.4,  0.5,
                                         0.6,   0.7,   0.75,  0.8,  0.9,  0.95, 0.98};

// In steps of the exact band's inner loop: about a second.
constexpr double kGuaranteeWork = 3e9;

bool AllowsGuarantee(const metrics::Evaluation& evaluation) {
  return !evaluation.weighted_rows && !evaluation.multilabel && !evaluation.has_related_rows &&
         metrics::CountFailures(evaluation) == 0;
}

// What `neural threshold` certifies on: all rows, and one of each score if they look copied.
class TrialsOfCurve {
 public:
  TrialsOfCurve(const metrics::Evaluation& evaluation, const metrics::Curve& curve)
      : trials_{{&curve}} {
    if (evaluation.bounded || !metrics::LookCopied(curve, evaluation.score_kind)) return;
    drawn_ = metrics::OneRowOfEachScore(curve, metrics::SeedForSample(0, curve));
    trials_.push_back({&drawn_});
  }

  metrics::Trials all() const { return trials_; }

 private:
  metrics::Curve drawn_;
  std::vector<metrics::Trial> trials_;
};

// In hundredths of a percent, the roundest first.
std::vector<int> PrecisionsToType() {
  std::vector<int> precisions = {9999, 9995, 9990, 9950, 9900};
  const auto add = [&](int step, int lowest) {
    for (int value = 10'000 - step; value >= lowest; value -= step) {
      if (std::ranges::count(precisions, value) == 0) precisions.push_back(value);
    }
  };
  add(1000, 1000);
  add(500, 500);
  add(100, 100);
  add(50, 9000);
  add(10, 9800);
  return precisions;
}

double WorkOfGuarantee(const metrics::Curve& curve, size_t last_point, double precision) {
  if (metrics::RowsOf(curve) > metrics::ErrorBand::kMostExactRows) return kGuaranteeWork / 40;
  const auto accepted = static_cast<double>(metrics::AcceptedAt(curve, last_point));
  return 9 * accepted * std::sqrt(accepted * precision * (1 - precision));
}

}  // namespace

double PrecisionInReach(const metrics::Curve& curve) {
  double reach = 0;
  for (size_t point = 0; point < curve.size(); ++point) {
    // The lower end of Wilson's interval, three deviations wide.
    constexpr double kSquare = 9;
    constexpr double kFewestRows = 20;
    const double hits = curve.true_positives[point];
    const double accepted = hits + curve.false_positives[point];
    if (hits <= reach * accepted || accepted < kFewestRows) continue;
    const double spread = std::sqrt(kSquare * (hits * (1 - hits / accepted) + kSquare / 4));
    reach = std::max(reach, (hits + kSquare / 2 - spread) / (accepted + kSquare));
  }
  return reach;
}

std::vector<double> HeadlinePrecisions(const metrics::Curve& curve, double reach) {
  const double of_all = curve.At(curve.size() - 1).precision();
  if (reach >= 0.98 || of_all >= 0.95) return {0.9, 0.99, 0.999};
  std::vector<double> round;
  for (const double precision : kRoundPrecisions) {
    // Offer at least two targets, even out of reach, to show the reader where the model stops.
    if (precision > of_all && (precision <= reach || round.size() < 2)) round.push_back(precision);
  }
  if (round.size() <= 3) return round;
  return {round[round.size() / 4], round[round.size() * 5 / 8], round.back()};
}

TargetPoints MeetTarget(const metrics::Evaluation& evaluation, const metrics::Curve& curve,
                        metrics::Goal goal, double value) {
  TargetPoints target = {goal, value};
  const TrialsOfCurve trials(evaluation, curve);
  for (const bool empirical : {true, false}) {
    if (!empirical && !AllowsGuarantee(evaluation)) continue;
    const metrics::ThresholdChoice choice = metrics::ChooseOneSide(
        trials.all().first(empirical ? 1 : trials.all().size()),
        {.goal = goal, .value = value, .empirical = empirical, .advise = false});
    if (choice.met()) {
      const auto point =
          std::ranges::lower_bound(curve.thresholds, choice.threshold, std::greater());
      (empirical ? target.observed : target.guaranteed) = point - curve.thresholds.begin();
    } else if (choice.shortfall->cause == metrics::Shortfall::Cause::kTooFewRows) {
      target.minimum_rows = choice.shortfall->minimum_rows;
    }
  }
  return target;
}

std::vector<TargetPoints> GuaranteesToLookUp(const metrics::Evaluation& evaluation,
                                             const metrics::Curve& curve) {
  std::vector<TargetPoints> targets;
  if (!AllowsGuarantee(evaluation)) return targets;
  const double risk = 1 - metrics::ThresholdTarget().level;
  const TrialsOfCurve trials(evaluation, curve);
  double work_left = kGuaranteeWork;
  double met_by_all_rows = 0;
  for (const int hundredths : PrecisionsToType()) {
    TargetPoints target = {.value = hundredths / 10'000.0};
    if (target.value < met_by_all_rows) continue;
    if (const auto last = metrics::LastPlausiblePoint(curve, target.value, risk)) {
      const double work = WorkOfGuarantee(curve, *last, target.value);
      if (work > work_left) continue;
      work_left -= work;
      target.guaranteed = metrics::LastPointPassing(trials.all(), target.value, risk);
    }
    if (target.guaranteed == curve.size() - 1) met_by_all_rows = target.value;
    targets.push_back(target);
  }
  std::ranges::sort(targets, {}, &TargetPoints::value);
  return targets;
}

}  // namespace neural::report
