#include "compare/verdict.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace neural::metrics {
namespace {

// In the top1 view a model with more mistakes can have the better ROC AUC and average precision, so
// those do not count there. Without both models' scores, only their answers can be compared.
std::array<const char*, 2> DecidingMetrics(const Comparison& comparison) {
  const Evaluation& a = comparison.a.evaluation;
  if (a.multilabel) return {"macro.average_precision", "subset_accuracy"};
  const bool both_rank = a.has_scores() && comparison.b.evaluation.has_scores();
  if (a.view == View::kClass && both_rank) return {"average_precision", "roc_auc"};
  return {"accuracy", "aurc"};
}

const char* MetricOfSlices(const Comparison& comparison) {
  const auto both_have = [&](std::string_view metric) {
    const Difference* one = FindDifference(comparison.differences, metric);
    return one != nullptr && !std::isnan(one->difference());
  };
  const Evaluation& a = comparison.a.evaluation;
  if (a.multilabel) return "subset_accuracy";
  return both_have("average_precision") && (a.view == View::kClass || !both_have("accuracy"))
             ? "average_precision"
             : "accuracy";
}

// The class view is about one class alone.
const char* MetricOfClasses(const Evaluation& evaluation) {
  if (evaluation.multilabel) return "average_precision";
  return evaluation.view == View::kTop1 ? "recall" : "";
}

PartWins CountWins(std::span<const ComparedPart> parts, const char* metric) {
  PartWins wins{metric};
  for (const ComparedPart& part : parts) {
    const Difference* one = FindDifference(part.differences, metric);
    if (one == nullptr || one->better() == Better::kUntested) continue;
    ++wins.tested;
    if (one->better() == Better::kA) ++wins.a;
    if (one->better() == Better::kB) ++wins.b;
  }
  return wins;
}

}  // namespace

Better Difference::better() const {
  if (std::isnan(p_value)) return Better::kUntested;
  if (p_value >= 0.05) return Better::kUnclear;
  return (difference() > 0) == higher_is_better ? Better::kA : Better::kB;
}

const Difference* FindDifference(std::span<const Difference> differences, std::string_view metric) {
  const auto found = std::ranges::find(differences, metric, &Difference::metric);
  return found == differences.end() ? nullptr : &*found;
}

ComparisonVerdict VerdictOf(const Comparison& comparison) {
  ComparisonVerdict verdict{
      .slices = CountWins(comparison.slices, MetricOfSlices(comparison)),
      .classes = CountWins(comparison.per_class, MetricOfClasses(comparison.a.evaluation))};
  bool a_wins = false;
  bool b_wins = false;
  for (const char* metric : DecidingMetrics(comparison)) {
    const Difference* one = FindDifference(comparison.differences, metric);
    if (one == nullptr || one->better() == Better::kUntested) continue;
    verdict.metrics.emplace_back(metric);
    a_wins = a_wins || one->better() == Better::kA;
    b_wins = b_wins || one->better() == Better::kB;
  }
  if (!verdict.metrics.empty()) verdict.better = Better::kUnclear;
  if (a_wins != b_wins) verdict.better = a_wins ? Better::kA : Better::kB;
  if (a_wins && b_wins) verdict.better = Better::kMixed;
  return verdict;
}

}  // namespace neural::metrics
