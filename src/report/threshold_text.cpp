#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "neural/report/threshold.h"
#include "report/number_text.h"
#include "report/paragraph.h"
#include "report/text_table.h"
#include "report/threshold_words.h"

namespace neural::report {
namespace {

std::string ChoiceHeadline(const metrics::ThresholdChoice& choice) {
  const metrics::ThresholdTarget& target = choice.target;
  std::string aim = fmt::format("{} {}", GivenPercent(target.value), GoalName(target.goal));
  if (target.goal == metrics::Goal::kBestF1) aim = "the best F1";
  if (target.goal == metrics::Goal::kCost) {
    aim = fmt::format("the least cost, at {} an FP and {} an FN", target.false_positive_cost,
                      target.false_negative_cost);
  }
  if (choice.met()) {
    return fmt::format("Threshold {} for {}: {}\n", choice.threshold, aim,
                       choice.guaranteed() ? "guaranteed" : "empirical, not guaranteed");
  }
  if (!target.asks_for_guarantee()) return fmt::format("No threshold for {}\n", aim);
  return fmt::format("Cannot certify {} with {} confidence\n", aim, GivenPercent(target.level));
}

std::string ChoiceViewLine(const metrics::ThresholdChoice& choice) {
  if (!choice.view) return "";
  if (!choice.positive) return "View top1: a row is judged by its highest score.\n";
  return fmt::format("View class: a row is judged by its score for {}.\n",
                     Quoted(*choice.positive));
}

std::string ChoiceOutcomesTable(const metrics::ThresholdChoice& choice) {
  const metrics::WeightedOutcomes& at = choice.outcomes;
  std::vector<std::string> headings = {"TP", "FP", "TN", "FN", "precision", "recall", "coverage"};
  std::vector<std::string> cells = {Count(at.true_positives), Count(at.false_positives),
                                    Count(at.true_negatives), Count(at.false_negatives),
                                    Percent(at.precision()),  Percent(at.recall()),
                                    Percent(at.coverage())};
  if (choice.target.goal == metrics::Goal::kBestF1) {
    headings.emplace_back("F1");
    cells.push_back(Percent(at.f1()));
  } else if (choice.target.goal == metrics::Goal::kCost) {
    headings.emplace_back("cost");
    cells.push_back(Count(choice.target.CostOf(at)));
  }
  TextTable table(headings, 0);
  table.AddRow(cells);
  return (choice.weighted_rows ? "On these rows, by weight:\n" : "On these rows:\n") +
         table.ToString();
}

std::string WorkloadSentence(const metrics::ThresholdChoice& choice) {
  const int64_t accepted = std::llround(10'000 * choice.outcomes.coverage());
  return fmt::format("Of 10,000 rows, about {} are accepted and {} go to a person.\n",
                     WithCommas(accepted), WithCommas(10'000 - accepted));
}

std::string AcceptedClassesTable(const metrics::ThresholdChoice& choice) {
  constexpr size_t kMostShown = 10;
  const std::vector<metrics::AcceptedClass>& classes = choice.by_predicted_class;
  const bool has_target = choice.target.goal == metrics::Goal::kPrecision;
  TextTable table({"predicted", "accepted", "wrong", "precision"});
  for (size_t i = 0; i < std::min(classes.size(), kMostShown); ++i) {
    const metrics::AcceptedClass& one = classes[i];
    table.AddRow({one.name, Count(one.true_positives + one.false_positives),
                  Count(one.false_positives), Percent(one.precision()),
                  has_target && one.precision() < choice.target.value ? "below the target" : ""});
  }
  std::string text = has_target ? "The target is for all accepted rows together. By class:\n"
                                : "The accepted rows by class:\n";
  text += table.ToString();
  if (classes.size() > kMostShown) {
    text += fmt::format("  and {} more, none less precise; --json has all.\n",
                        WithCommas(static_cast<int64_t>(classes.size() - kMostShown)));
  }
  return text;
}

}  // namespace

std::string ToText(const metrics::ThresholdChoice& choice) {
  std::string text = ChoiceHeadline(choice) + ChoiceViewLine(choice);
  text += '\n' + Paragraph(Explanation(choice));
  if (choice.bounded) {
    text += Paragraph(
        "The rows were summarised in bins, and only thresholds between bins were tried. The counts "
        "are exact.");
  }
  if (const std::string advice = Advice(choice); !advice.empty()) text += '\n' + Paragraph(advice);
  if (!choice.met()) return text;
  text += '\n' + ChoiceOutcomesTable(choice) + '\n' + WorkloadSentence(choice);
  if (!choice.by_predicted_class.empty()) text += '\n' + AcceptedClassesTable(choice);
  return text;
}

}  // namespace neural::report
