#include "certify/threshold_of_view.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/score_type.h"
#include "core/text.h"
#include "certify/tag_holder.h"
#include "certify/target.h"
#include "certify/triage.h"
#include "neural/metrics/certifier.h"

namespace neural::metrics {
namespace {

// For a threshold that takes in the scores under it: the mirror of ShortestEquivalent.
double ShortestFromAbove(ScoreType type, double threshold) {
  return -ShortestEquivalent(type, -threshold);
}

// Different logits may have one probability, and a threshold then takes all of them.
Curve WithoutTies(const Curve& curve) {
  Curve distinct;
  for (size_t i = 0; i < curve.size(); ++i) {
    if (i + 1 < curve.size() && curve.thresholds[i + 1] == curve.thresholds[i]) continue;
    distinct.thresholds.push_back(curve.thresholds[i]);
    distinct.true_positives.push_back(curve.true_positives[i]);
    distinct.false_positives.push_back(curve.false_positives[i]);
  }
  return distinct;
}

// `Cut` is ThresholdChoice or SliceChoice.
template <typename Cut>
void SettleCut(const ThresholdTarget& target, bool rejects_the_rest, ScoreType type, Cut& cut) {
  if (rejects_the_rest && !std::isnan(cut.threshold)) {
    cut.rejection = RejectionBelow(cut.threshold, cut.outcomes);
  }
  cut.threshold = ShortestEquivalent(type, cut.threshold);
  double& low = cut.rejection.threshold;
  low = target.rejects_by_npv() ? ShortestFromAbove(type, low) : ShortestEquivalent(type, low);
}

template <typename Cut>
policy::Rule RuleOfCut(const std::string& name, const ThresholdTarget& target, const Cut& cut) {
  // Rounded down, the parts of a sum of weights stay within the whole.
  const auto whole = [](double rows) { return static_cast<int64_t>(std::min(rows, 1e15)); };
  policy::Rule rule{.name = name,
                    .accepted = whole(cut.outcomes.accepted()),
                    .wrongly_accepted = whole(cut.outcomes.false_positives),
                    .rejected = whole(cut.rejection.rows()),
                    .wrongly_rejected = whole(cut.rejection.positives)};
  rule.rows = std::max(whole(cut.outcomes.rows()), rule.accepted + rule.rejected);
  if (!std::isnan(cut.threshold)) rule.accept_from = cut.threshold;
  if (!std::isnan(cut.rejection.threshold)) {
    (target.rejects_by_npv() ? rule.reject_up_to : rule.reject_below) = cut.rejection.threshold;
  }
  return rule;
}

}  // namespace

void SettleView(ScoreType type, ThresholdChoice& choice) {
  const ThresholdTarget& target = choice.target;
  // These goals already count the cost of a missed positive. So rows under the threshold are
  // rejected as "not this class", and need no review.
  const bool rejects_the_rest =
      choice.view == View::kClass &&
      (target.goal == Goal::kRecall || target.goal == Goal::kBestF1 || target.goal == Goal::kCost);
  SettleCut(target, rejects_the_rest, type, choice);
  for (SliceChoice& slice : choice.slices) {
    SettleCut(target, rejects_the_rest, type, slice);
    if (!rejects_the_rest) continue;
    choice.rejection.negatives += slice.rejection.negatives;
    choice.rejection.positives += slice.rejection.positives;
  }
  for (std::optional<Shortfall>* shortfall : {&choice.shortfall, &choice.reject_shortfall}) {
    if (!*shortfall || !(*shortfall)->closest) continue;
    double& closest = (*shortfall)->closest->threshold;
    closest = ShortestEquivalent(type, closest);
  }
}

policy::Promise PromiseOf(const ThresholdTarget& target) {
  policy::Promise promise{.goal = GoalName(target)};
  const auto record = [&promise](Goal goal, double value) {
    if (goal == Goal::kPrecision) promise.precision = value;
    if (goal == Goal::kRecall) promise.recall = value;
    if (goal == Goal::kNpv) promise.npv = value;
    if (goal == Goal::kCoverage) promise.coverage = value;
  };
  record(target.goal, target.value);
  if (target.reject) record(target.reject->goal, target.reject->value);
  if (target.asks_for_guarantee()) promise.level = target.level;
  return promise;
}

std::vector<policy::Rule> RulesOf(const ThresholdChoice& choice) {
  if (choice.slices.empty()) return {RuleOfCut("", choice.target, choice)};
  std::vector<policy::Rule> rules;
  rules.reserve(choice.slices.size());
  for (const SliceChoice& slice : choice.slices) {
    rules.push_back(RuleOfCut(slice.name, choice.target, slice));
  }
  return rules;
}

std::vector<AcceptedClass> LeastPreciseFirst(std::vector<AcceptedClass> classes) {
  std::erase_if(classes, [](const AcceptedClass& one) {
    return one.true_positives + one.false_positives == 0;
  });
  std::ranges::sort(classes, [](const AcceptedClass& left, const AcceptedClass& right) {
    if (left.precision() != right.precision()) return left.precision() < right.precision();
    return NaturalLess(left.name, right.name);
  });
  return classes;
}

ThresholdChoice ChooseThreshold(const Evaluation& evaluation, const ThresholdTarget& target) {
  CheckTargetFits(target, {evaluation.view, evaluation.has_scores(), evaluation.weighted_rows,
                           evaluation.bounded});
  const auto curve_of = [&evaluation](size_t tag) {
    return WithoutTies(evaluation.ClassCurve(tag));
  };
  ThreadPool one_thread(1);
  ThresholdChoice choice =
      evaluation.multilabel ? ChooseForTags(evaluation.classes, curve_of, target, false, one_thread)
                            : ChooseThreshold(evaluation.ViewCurve(), target);
  choice.view = evaluation.view;
  choice.positive = evaluation.positive;
  choice.weighted_rows = evaluation.weighted_rows;
  choice.bounded = evaluation.bounded;
  SettleView(evaluation.score_type, choice);
  if (evaluation.view == View::kTop1 && choice.met() && !evaluation.bounded &&
      !evaluation.by_class.empty()) {
    std::vector<AcceptedClass> classes;
    for (const ThresholdFigures& at : evaluation.At(choice.threshold, evaluation.by_class)) {
      classes.push_back({evaluation.by_class[classes.size()].name, at.outcomes.true_positives,
                         at.outcomes.false_positives});
    }
    choice.by_predicted_class = LeastPreciseFirst(std::move(classes));
  }
  return choice;
}

ThresholdChoice ChooseThreshold(const PredictionBatch& predictions,
                                const EvaluationOptions& options, const ThresholdTarget& target,
                                ThreadPool& pool) {
  Certifier certifier(options, target);
  certifier.Add(predictions, pool);
  return certifier.Certify(pool);
}

}  // namespace neural::metrics
