#include <algorithm>

#include "core/score_type.h"
#include "core/text.h"
#include "metrics/rows/row_verdicts.h"
#include "neural/core/error.h"
#include "neural/metrics/threshold.h"

namespace neural::metrics {
namespace {

std::vector<AcceptedClass> CountAcceptedClasses(const PredictionBatch& predictions,
                                                const RowVerdicts& verdicts, double threshold) {
  std::vector<AcceptedClass> classes;
  classes.reserve(predictions.schema->classes.size());
  for (const std::string& name : predictions.schema->classes) classes.push_back({name});
  for (size_t row = 0; row < verdicts.predictions.size(); ++row) {
    if (verdicts.predictions[row] < 0 || verdicts.scores[row] < threshold) continue;
    AcceptedClass& answered = classes[verdicts.predictions[row]];
    const double weight = predictions.weights.empty() ? 1 : predictions.weights[row];
    (verdicts.positive[row] != 0 ? answered.true_positives : answered.false_positives) += weight;
  }
  std::erase_if(classes, [](const AcceptedClass& one) {
    return one.true_positives + one.false_positives == 0;
  });
  std::ranges::sort(classes, [](const AcceptedClass& left, const AcceptedClass& right) {
    if (left.precision() != right.precision()) return left.precision() < right.precision();
    return NaturalLess(left.name, right.name);
  });
  return classes;
}

}  // namespace

ThresholdChoice ChooseThreshold(const Evaluation& evaluation, const ThresholdTarget& target) {
  if (!evaluation.has_scores()) {
    throw Error("The predictions have no scores, so there is no threshold to choose.",
                "Save each row's confidence or class scores too, or name them with --scores.");
  }
  if (evaluation.weighted_rows && target.asks_for_guarantee()) {
    throw Error("The guarantee counts rows, and does not hold for weighted ones.",
                "Leave the weights out, or read the threshold off the curve with --empirical.");
  }
  ThresholdChoice choice = ChooseThreshold(evaluation.ViewCurve(), target);
  choice.view = evaluation.view;
  choice.positive = evaluation.positive;
  choice.weighted_rows = evaluation.weighted_rows;
  choice.bounded = evaluation.bounded;
  choice.threshold = ShortestEquivalent(evaluation.score_type, choice.threshold);
  if (choice.shortfall && choice.shortfall->closest) {
    double& closest = choice.shortfall->closest->threshold;
    closest = ShortestEquivalent(evaluation.score_type, closest);
  }
  return choice;
}

ThresholdChoice ChooseThreshold(const PredictionBatch& predictions,
                                const EvaluationOptions& options, const ThresholdTarget& target,
                                ThreadPool& pool) {
  const Evaluation evaluation = Evaluate(predictions, options, pool);
  ThresholdChoice choice = ChooseThreshold(evaluation, target);
  if (choice.met() && evaluation.view == View::kTop1) {
    choice.by_predicted_class =
        CountAcceptedClasses(predictions, JudgeRows(predictions, options),
                             RoundTo(evaluation.score_type, choice.threshold));
  }
  return choice;
}

}  // namespace neural::metrics
