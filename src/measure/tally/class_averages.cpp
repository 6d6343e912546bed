#include "measure/tally/class_averages.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <vector>

namespace neural::metrics {
namespace {

ClassFigures Average(const std::vector<ClassFigures>& classes, bool by_support) {
  const auto mean = [&](const auto& figure) {
    double sum = 0;
    double weights = 0;
    for (const ClassFigures& one : classes) {
      const double value = std::invoke(figure, one);
      if (std::isnan(value)) continue;
      const double weight = by_support ? one.support : 1;
      sum += weight * value;
      weights += weight;
    }
    return Ratio(sum, weights);
  };
  const auto mean_bounds = [&](Interval ClassFigures::* bounds) {
    return Interval{mean([&](const ClassFigures& one) { return (one.*bounds).lower; }),
                    mean([&](const ClassFigures& one) { return (one.*bounds).upper; })};
  };
  double support = 0;
  for (const ClassFigures& one : classes) support += one.support;
  return {support,
          mean(&ClassFigures::precision),
          mean(&ClassFigures::recall),
          mean(&ClassFigures::f1),
          mean(&ClassFigures::average_precision),
          mean(&ClassFigures::roc_auc),
          mean_bounds(&ClassFigures::average_precision_bounds),
          mean_bounds(&ClassFigures::roc_auc_bounds)};
}

}  // namespace

std::vector<ClassFigures> FiguresOfRealClasses(const Evaluation& evaluation) {
  std::vector<ClassFigures> classes;
  const std::optional<ReplyRule>& replies = evaluation.output.replies;
  for (size_t i = 0; i < evaluation.per_class.size(); ++i) {
    const bool stands_in = replies && evaluation.per_class[i].support == 0 &&
                           std::ranges::count(replies->answers, evaluation.classes[i]) == 0;
    if (!stands_in) classes.push_back(evaluation.per_class[i]);
  }
  return classes;
}

size_t CountRealClasses(const Evaluation& evaluation) {
  return evaluation.output.replies ? FiguresOfRealClasses(evaluation).size()
                                   : evaluation.classes.size();
}

int64_t CountFailures(const Evaluation& evaluation) {
  const auto [failed, refused, cut_off, off_list] = evaluation.failures;
  return failed + refused + cut_off + off_list;
}

void AverageOverClasses(Evaluation& evaluation) {
  const std::vector<ClassFigures> classes = FiguresOfRealClasses(evaluation);
  evaluation.macro = Average(classes, false);
  evaluation.weighted = Average(classes, true);
  evaluation.balanced_accuracy = evaluation.macro.recall;
}

}  // namespace neural::metrics
