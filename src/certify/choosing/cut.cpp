#include "certify/choosing/cut.h"

#include <cmath>
#include <limits>

#include "certify/bounds/limit.h"
#include "certify/choosing/one_side.h"
#include "certify/choosing/shortfall.h"
#include "certify/choosing/triage.h"
#include "core/score_type.h"

namespace neural::metrics {
namespace {

constexpr double kBeyondAllScores = std::numeric_limits<double>::infinity();

// A bounded curve does not tell where the next score lies, and so has no gap to use.
double LimitUnder(const Curve& curve, double score, const CutRules& rules) {
  if (std::isnan(score) || rules.bounded) return ShortestEquivalent(rules.type, score);
  const size_t next = PointsFrom(curve, score);
  return LimitBelow(score, next < curve.size() ? curve.thresholds[next] : -kBeyondAllScores,
                    rules.type);
}

double LimitOver(const Curve& curve, double score, double accept_limit, ScoreType type) {
  if (std::isnan(score)) return score;
  const size_t own = PointsFrom(curve, score) - 1;
  const double limit =
      LimitAbove(score, own > 0 ? curve.thresholds[own - 1] : kBeyondAllScores, type);
  // Where the two sides of a triage meet, both limits may be the middle of one gap.
  const double taken = RoundTo(type, accept_limit);
  return RoundTo(type, limit) >= taken ? LimitAbove(score, taken, type) : limit;
}

// Sets the limits, and gives each threshold the fewest digits that decide the same rows.
void SetLimits(const Curve& curve, const CutRules& rules, ThresholdChoice& choice) {
  choice.limit = LimitUnder(curve, choice.threshold, rules);
  choice.threshold = ShortestEquivalent(rules.type, choice.threshold);
  Rejection& low = choice.rejection;
  if (choice.target.rejects_by_npv()) {
    low.limit = LimitOver(curve, low.threshold, choice.limit, rules.type);
    low.threshold = -ShortestEquivalent(rules.type, -low.threshold);
  } else {
    low.limit = LimitUnder(curve, low.threshold, rules);
    low.threshold = ShortestEquivalent(rules.type, low.threshold);
  }
  for (std::optional<Shortfall>* shortfall : {&choice.shortfall, &choice.reject_shortfall}) {
    if (!*shortfall || !(*shortfall)->closest) continue;
    double& closest = (*shortfall)->closest->threshold;
    closest = ShortestEquivalent(rules.type, closest);
  }
}

ThresholdChoice ChooseScores(Trials trials, const ThresholdTarget& target) {
  if (target.reject) return ChooseTriage(trials, target);
  return target.goal == Goal::kNpv ? ChooseForNpv(trials, target) : ChooseOneSide(trials, target);
}

}  // namespace

void AddUndecidable(const Trial& all, ThresholdChoice& choice) {
  choice.unusual = all.undecidable;
  choice.outcomes.false_negatives += all.found + all.lost;
  choice.outcomes.true_negatives += all.undecidable - all.found - all.lost;
}

ThresholdChoice NoCut(Trials trials, const ThresholdTarget& target) {
  const Trial& all = trials.front();
  const bool all_undecidable = all.curve->size() == 0 && all.undecidable > 0;
  ThresholdChoice choice{.target = target,
                         .outcomes = AcceptingNothing(*all.curve),
                         .shortfall = Shortfall{all_undecidable ? Shortfall::Cause::kTooManyUnusual
                                                                : Shortfall::Cause::kTooFewRows}};
  if (target.reject) choice.reject_shortfall = choice.shortfall;
  AddUndecidable(all, choice);
  return choice;
}

ThresholdChoice ChooseCut(Trials trials, const ThresholdTarget& target, const CutRules& rules) {
  const Trial& all = trials.front();
  if (all.curve->size() == 0) return NoCut(trials, target);
  ThresholdChoice choice = ChooseScores(trials, target);
  // These goals already count the cost of a missed positive. So rows under the threshold are
  // rejected as "not this class", and need no review.
  const bool weighs_misses =
      target.goal == Goal::kRecall || target.goal == Goal::kBestF1 || target.goal == Goal::kCost;
  if (rules.view == View::kClass && weighs_misses && choice.met()) {
    choice.rejection = RejectionBelow(choice.threshold, choice.outcomes);
  }
  SetLimits(*all.curve, rules, choice);
  AddUndecidable(all, choice);
  return choice;
}

}  // namespace neural::metrics
