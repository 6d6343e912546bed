#include "report/json/comparison_json.h"

#include "neural/report/comparison.h"
#include "report/json/threshold_json.h"
#include "report/words/comparison_words.h"

namespace neural::report {
namespace {

Json PairedTestJson(metrics::PairedTest test) {
  using enum metrics::PairedTest;
  if (test == kNone) return nullptr;
  if (test == kMcNemar) return "mcnemar";
  if (test == kInfluence) return "influence";
  if (test == kGroups) return "groups";
  return test == kDeLong ? "delong" : "bootstrap";
}

Json AcceptanceJson(const metrics::ComparedModel& model) {
  const auto point = [](const std::optional<metrics::ThresholdChoice>& choice) {
    return choice && choice->met() ? ChosenPointJson(*choice) : Json();
  };
  return {{"empirical", point(model.empirical)}, {"guaranteed", point(model.guaranteed)}};
}

Json DifferenceListJson(const std::vector<metrics::Difference>& differences) {
  Json list = Json::array();
  for (const metrics::Difference& one : differences) list.push_back(DifferenceJson(one));
  return list;
}

Json ComparedPartsJson(const metrics::Comparison& comparison, bool of_slices) {
  const bool weighted = !of_slices && comparison.a.evaluation.weighted_rows;
  Json list;
  for (const metrics::ComparedPart& part : of_slices ? comparison.slices : comparison.per_class) {
    list.push_back({{of_slices ? "slice" : "class", part.name},
                    {of_slices ? "rows" : "support", RowsJson(part.rows, weighted)},
                    {"differences", DifferenceListJson(part.differences)}});
  }
  return list;
}

}  // namespace

Json DifferenceJson(const metrics::Difference& difference) {
  return {{"metric", difference.metric},
          {"higher_is_better", difference.higher_is_better},
          {"a", difference.a},
          {"b", difference.b},
          {"difference", difference.difference()},
          {"interval", IntervalJson(difference.interval)},
          {"p_value", difference.p_value},
          {"test", PairedTestJson(difference.test)},
          {"better", BetterName(difference.better())}};
}

Json PartWinsJson(const metrics::PartWins& wins) {
  return {{"metric", wins.metric}, {"tested", wins.tested}, {"a", wins.a}, {"b", wins.b}};
}

std::string ToJson(const metrics::Comparison& comparison) {
  const metrics::ComparisonVerdict& verdict = comparison.verdict;
  const auto wins = [](const metrics::PartWins& part) {
    return part.tested > 0 ? PartWinsJson(part) : Json();
  };
  return Dump({{"format_version", kJsonFormatVersion},
               {"better", BetterName(verdict.better)},
               {"verdict",
                {{"text", VerdictSentence(verdict)},
                 {"metrics", verdict.metrics},
                 {"slices", wins(verdict.slices)},
                 {"classes", wins(verdict.classes)}}},
               {"grouped_by", RowKeysJson(comparison.keys)},
               {"a", EvaluationJson(comparison.a.evaluation)},
               {"b", EvaluationJson(comparison.b.evaluation)},
               {"differences", DifferenceListJson(comparison.differences)},
               {"slices", ComparedPartsJson(comparison, true)},
               {"per_class", ComparedPartsJson(comparison, false)},
               {"only_a_right", JsonOfOptional(comparison.a.only_right)},
               {"only_b_right", JsonOfOptional(comparison.b.only_right)},
               {"at_precision",
                {{"precision", comparison.precision},
                 {"a", AcceptanceJson(comparison.a)},
                 {"b", AcceptanceJson(comparison.b)}}},
               {"warnings", comparison.warnings}});
}

}  // namespace neural::report
