#include "report/comparison_json.h"

#include "neural/report/comparison.h"
#include "report/threshold_json.h"

namespace neural::report {
namespace {

Json PairedTestJson(metrics::PairedTest test) {
  using enum metrics::PairedTest;
  if (test == kNone) return nullptr;
  if (test == kMcNemar) return "mcnemar";
  return test == kDeLong ? "delong" : "bootstrap";
}

Json AcceptanceJson(const metrics::ComparedModel& model) {
  const auto point = [](const std::optional<metrics::ThresholdChoice>& choice) {
    return choice && choice->met() ? ChosenPointJson(*choice) : Json();
  };
  return {{"empirical", point(model.empirical)}, {"guaranteed", point(model.guaranteed)}};
}

}  // namespace

Json DifferencesJson(const metrics::Comparison& comparison) {
  Json differences = Json::array();
  for (const metrics::Difference& one : comparison.differences) {
    differences.push_back({{"metric", one.metric},
                           {"higher_is_better", one.higher_is_better},
                           {"a", one.a},
                           {"b", one.b},
                           {"difference", one.difference()},
                           {"interval", IntervalJson(one.interval)},
                           {"p_value", one.p_value},
                           {"test", PairedTestJson(one.test)}});
  }
  return differences;
}

std::string ToJson(const metrics::Comparison& comparison) {
  return Dump({{"format_version", kJsonFormatVersion},
               {"a", EvaluationJson(comparison.a.evaluation)},
               {"b", EvaluationJson(comparison.b.evaluation)},
               {"differences", DifferencesJson(comparison)},
               {"only_a_right", JsonOfOptional(comparison.a.only_right)},
               {"only_b_right", JsonOfOptional(comparison.b.only_right)},
               {"at_precision",
                {{"precision", comparison.precision},
                 {"a", AcceptanceJson(comparison.a)},
                 {"b", AcceptanceJson(comparison.b)}}},
               {"warnings", comparison.warnings}});
}

}  // namespace neural::report
