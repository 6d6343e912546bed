#include "report/threshold_json.h"

#include "neural/report/threshold.h"
#include "report/json.h"
#include "report/threshold_words.h"

namespace neural::report {
namespace {

template <typename T>
Json JsonIf(bool known, const T& value) {
  return known ? Json(value) : Json();
}

const char* CauseName(metrics::Shortfall::Cause cause) {
  using enum metrics::Shortfall::Cause;
  if (cause == kTooFewRows) return "too_few_rows";
  if (cause == kNeverReached) return "never_reached";
  if (cause == kShortOfEvidence) return "short_of_evidence";
  return cause == kNoPositives ? "no_positives" : "nothing_is_cheaper";
}

Json ShortfallJson(const metrics::Shortfall& shortfall, bool weighted) {
  Json closest;
  if (shortfall.closest) {
    closest["threshold"] = shortfall.closest->threshold;
    AddOutcomes(shortfall.closest->outcomes, weighted, closest);
  }
  return {{"cause", CauseName(shortfall.cause)},
          {"minimum_rows", JsonOfOptional(shortfall.minimum_rows)},
          {"closest", closest},
          {"tolerated_errors", JsonOfOptional(shortfall.tolerated_errors)},
          {"certifiable_target", JsonOfOptional(shortfall.certifiable_target)},
          {"rows_needed", JsonOfOptional(shortfall.rows_needed)}};
}

Json AcceptedClassesJson(const metrics::ThresholdChoice& choice) {
  Json classes;
  for (const metrics::AcceptedClass& one : choice.by_predicted_class) {
    classes.push_back({{"class", one.name},
                       {"tp", RowsJson(one.true_positives, choice.weighted_rows)},
                       {"fp", RowsJson(one.false_positives, choice.weighted_rows)},
                       {"precision", one.precision()}});
  }
  return classes;
}

}  // namespace

Json ChosenPointJson(const metrics::ThresholdChoice& choice) {
  Json point = {{"threshold", choice.threshold}};
  AddOutcomes(choice.outcomes, choice.weighted_rows, point);
  if (!choice.met()) {
    for (Json& value : point) value = nullptr;
  }
  return point;
}

std::string ToJson(const metrics::ThresholdChoice& choice) {
  const metrics::ThresholdTarget& target = choice.target;
  const bool by_cost = target.goal == metrics::Goal::kCost;
  Json document = {{"format_version", kJsonFormatVersion},
                   {"view", choice.view ? Json(ViewName(*choice.view)) : Json()},
                   {"positive", JsonOfOptional(choice.positive)},
                   {"goal", GoalName(target.goal)},
                   {"target", JsonIf(target.has_value(), target.value)},
                   {"met", choice.met()},
                   {"guaranteed", choice.guaranteed()},
                   {"level", JsonIf(target.asks_for_guarantee(), target.level)}};
  document.update(ChosenPointJson(choice));
  document["cost"] = JsonIf(by_cost && choice.met(), target.CostOf(choice.outcomes));
  document["by_predicted_class"] = AcceptedClassesJson(choice);
  document["explanation"] = JsonIf(choice.met(), Explanation(choice));
  document["reason"] = JsonIf(!choice.met(), Explanation(choice));
  document["shortfall"] =
      choice.met() ? Json() : ShortfallJson(*choice.shortfall, choice.weighted_rows);
  return Dump(document);
}

}  // namespace neural::report
