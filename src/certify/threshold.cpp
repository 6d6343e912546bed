#include "neural/metrics/threshold.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "certify/bounds/band.h"
#include "certify/choosing/chosen_policy.h"
#include "certify/choosing/evidence.h"
#include "certify/choosing/target.h"
#include "certify/sample/sampling.h"
#include "measure/rows/form.h"
#include "measure/tally/class_averages.h"
#include "neural/core/error.h"
#include "neural/metrics/certifier.h"

namespace neural::metrics {
namespace {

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

void AddCurve(std::string name, Curve curve, Evidence& evidence) {
  evidence.parts.push_back({std::move(name)});
  evidence.parts.back().samples.push_back({std::move(curve)});
}

// Curves show no owners, but they do show copies.
ThresholdChoice ChooseOnCurves(Evidence evidence, const ThresholdTarget& target) {
  if (!target.independent) LookForCopies(evidence, 0);
  ThreadPool one_thread(1);
  return ChooseOn(std::make_shared<const Evidence>(std::move(evidence)), target, one_thread);
}

// The class to judge, where the target asks for the class view of an evaluation in the top1 view.
std::optional<size_t> ClassForTarget(const Evaluation& evaluation, const ThresholdTarget& target) {
  const PredictionSchema& output = evaluation.output;
  if (evaluation.view == View::kClass || !TakesClassView(target, output.classes.size())) return {};
  const Form form = {output.layout, output.score_kind, evaluation.score_type, output.classes,
                     output.scored_class};
  return ViewedForm(form, {.view = View::kClass}).positive_class;
}

auto ClassCounterOf(const Evaluation& evaluation) {
  const Evaluation kept = {.score_kind = evaluation.score_kind,
                           .score_type = evaluation.score_type,
                           .weighted_rows = evaluation.weighted_rows,
                           .rankings = evaluation.rankings,
                           .by_class = evaluation.by_class};
  return [kept](const ThresholdChoice& choice) {
    std::vector<AcceptedClass> classes;
    if (!choice.met()) return classes;
    for (const ThresholdFigures& at : kept.At(choice.threshold, kept.by_class)) {
      classes.push_back({kept.by_class[classes.size()].name, at.outcomes.true_positives,
                         at.outcomes.false_positives});
    }
    return classes;
  };
}

}  // namespace

ThresholdChoice ChooseThreshold(const Curve& curve, const ThresholdTarget& target) {
  target.Check();
  if (curve.size() == 0) throw Error("There are no scored rows to choose a threshold from.");
  const bool are_shares = curve.thresholds.front() <= 1 && curve.thresholds.back() >= 0;
  // A curve is that of one score for the class "1". Only rejecting says more than that.
  PredictionSchema output = {
      Layout::kOneScore, are_shares ? ScoreKind::kProbability : ScoreKind::kRaw, {"0", "1"}};
  Evidence evidence{.policy = PolicyForOutput(std::move(output), "1", false)};
  evidence.figures.rows = evidence.figures.rows_used = RowsOf(curve);
  AddCurve("", curve, evidence);
  ThresholdChoice choice = ChooseOnCurves(std::move(evidence), target);
  choice.view.reset();
  choice.positive.reset();
  choice.evidence.reset();
  return choice;
}

ThresholdChoice ChooseThreshold(const Evaluation& evaluation, const ThresholdTarget& target) {
  if (evaluation.has_related_rows && target.asks_for_guarantee() && !target.independent) {
    throw Error(
        "Some of these rows are related, as by a customer, and an evaluation does not keep which. "
        "So it can guarantee nothing.",
        "Certify on the rows themselves, as neural threshold and neural.certify do. If they were "
        "drawn one by one, say --independent.",
        "independent");
  }
  if (CountFailures(evaluation) > 0 && target.asks_for_guarantee()) {
    throw Error("Some of these replies have no answer, and an evaluation does not keep which.",
                "Certify on the rows themselves, as neural threshold and neural.certify do.");
  }
  const std::optional<size_t> judged = ClassForTarget(evaluation, target);
  CheckTargetFits(target, {judged ? View::kClass : evaluation.view, evaluation.has_scores(),
                           evaluation.weighted_rows, evaluation.bounded});
  const std::vector<std::string>& classes = evaluation.output.classes;
  Evidence evidence{.policy = PolicyForOutput(
                        evaluation.output, judged ? classes[*judged] : evaluation.positive, false),
                    .type = evaluation.score_type,
                    .weighted = evaluation.weighted_rows,
                    .bounded = evaluation.bounded,
                    .figures = {.rows = evaluation.rows,
                                .rows_used = evaluation.rows,
                                .skipped_rows = evaluation.skipped_rows}};
  if (evaluation.multilabel) {
    for (size_t tag = 0; tag < classes.size(); ++tag) {
      AddCurve(classes[tag], WithoutTies(evaluation.ClassCurve(tag)), evidence);
    }
  } else if (judged) {
    AddCurve("", WithoutTies(evaluation.ClassCurve(*judged)), evidence);
  } else {
    AddCurve("", evaluation.ViewCurve(), evidence);
    if (evaluation.view == View::kTop1 && !evaluation.bounded && !evaluation.by_class.empty()) {
      evidence.count_classes = ClassCounterOf(evaluation);
    }
  }
  return ChooseOnCurves(std::move(evidence), target);
}

ThresholdChoice ChooseThreshold(const PredictionBatch& predictions,
                                const EvaluationOptions& options, const ThresholdTarget& target,
                                ThreadPool& pool) {
  Certifier certifier(options, target);
  certifier.Add(predictions, pool);
  return certifier.Certify(pool);
}

ThresholdChoice ChooseThreshold(const ThresholdChoice& earlier, const ThresholdTarget& target,
                                ThreadPool& pool) {
  if (!earlier.evidence) throw Error("This choice keeps no rows to try another target on.");
  return ChooseOn(earlier.evidence, target, pool);
}

}  // namespace neural::metrics
