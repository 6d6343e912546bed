#include "report/json/comparison_json.h"

#include "neural/report/comparison.h"
#include "report/json/threshold_json.h"

namespace neural::report {
namespace {

Json PairedTestJson(metrics::PairedTest test) {
  using enum metrics::PairedTest;
  if (test == kNone) return nullptr;
  if (test == kMcNemar) return "mcnemar";
  if (test == kInfluence) return "influence";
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
          {"test", PairedTestJson(difference.test)}};
}

std::string ToJson(const metrics::Comparison& comparison) {
  return Dump({{"format_version", kJsonFormatVersion},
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
