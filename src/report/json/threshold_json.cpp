#include "report/json/threshold_json.h"

#include <algorithm>
#include <array>

#include "certify/choosing/target.h"
#include "neural/report/threshold.h"
#include "report/json/json.h"
#include "report/words/sample_notes.h"
#include "report/words/shortfall_words.h"
#include "report/words/threshold_words.h"

namespace neural::report {
namespace {

template <typename T>
Json JsonIf(bool known, const T& value) {
  return known ? Json(value) : Json();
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

void AddRejection(const metrics::Rejection& rejection, bool weighted, Json& object) {
  object["reject_threshold"] = rejection.threshold;
  object["reject_limit"] = rejection.limit;
  object["rejected"] = RowsJson(rejection.rows(), weighted);
  object["wrongly_rejected"] = RowsJson(rejection.positives, weighted);
  object["npv"] = rejection.npv();
}

Json SliceChoicesJson(const metrics::ThresholdChoice& choice) {
  Json slices;
  for (const metrics::SliceChoice& slice : choice.slices) {
    Json one = {{"slice", slice.name},
                {"rows", RowsJson(slice.outcomes.rows(), choice.weighted_rows)},
                {"met", slice.met()},
                {"level", slice.level},
                {"threshold", slice.threshold},
                {"limit", slice.limit}};
    AddOutcomes(slice.outcomes, choice.weighted_rows, one);
    AddRejection(slice.rejection, choice.weighted_rows, one);
    one["cause"] = slice.met() ? Json() : Json(CauseName(slice.shortfall->cause));
    slices.push_back(std::move(one));
  }
  return slices;
}

void AddSample(const metrics::ThresholdChoice& choice, Json& document) {
  const metrics::SampleFigures& sample = choice.sample;
  document["rows"] = sample.rows;
  document["rows_used"] = sample.rows_used;
  document["skipped_rows"] = sample.skipped_rows;
  document["unusual_rows"] = sample.unusual_rows;
  document["failed_rows"] = sample.failed_rows;
  document["groups"] =
      sample.keys.empty()
          ? Json()
          : Json(std::ranges::min(sample.keys, {}, &metrics::RowKey::groups).groups);
  document["grouped_by"] = RowKeysJson(sample.keys);
  document["period"] = nullptr;
  if (const auto& period = choice.policy->promise.period) {
    document["period"] = {
        {"column", period->column}, {"first", period->first}, {"last", period->last}};
  }
  document["calibration"] = nullptr;
  if (choice.policy->calibration) {
    document["calibration"] = {{"rows", sample.calibration_rows},
                               {"temperature", choice.policy->calibration->temperature},
                               {"bias", choice.policy->calibration->bias}};
  }
  document["single_coverage"] = JsonOfOptional(choice.single_coverage);
  document["notes"] = SampleNotes(choice);
}

Json DeferralJson(const metrics::ThresholdChoice& choice) {
  if (!choice.deferral) return nullptr;
  const auto [errors, dear_errors, allowed_errors] = *choice.deferral;
  return {
      {"accuracy", JsonIf(choice.met(), 1 - static_cast<double>(errors) / choice.outcomes.rows())},
      {"errors", JsonIf(choice.met(), errors)},
      {"dear_errors", dear_errors},
      {"allowed_errors", allowed_errors},
      {"saved", JsonOfOptional(SavedShare(choice))}};
}

}  // namespace

Json RowKeysJson(const std::vector<metrics::RowKey>& keys) {
  constexpr std::array kKinds = {"column", "id", "duplicates", "score"};
  Json list = Json::array();
  for (const metrics::RowKey& key : keys) {
    list.push_back({{"kind", kKinds.at(static_cast<size_t>(key.kind))},
                    {"column", JsonIf(!key.column.empty(), key.column)},
                    {"groups", key.groups}});
  }
  return list;
}

Json ChosenPointJson(const metrics::ThresholdChoice& choice) {
  Json point = {{"threshold", choice.threshold}};
  AddOutcomes(choice.outcomes, choice.weighted_rows, point);
  if (!HasAnyThreshold(choice)) {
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
                   {"goal", GoalName(target)},
                   {"target", JsonIf(target.has_value(), target.value)},
                   {"met", choice.met()},
                   {"guaranteed", choice.guaranteed()},
                   {"level", JsonIf(target.asks_for_guarantee(), target.level)}};
  document.update(ChosenPointJson(choice));
  document["limit"] = choice.limit;
  document["deferral"] = DeferralJson(choice);
  document["cost"] = JsonIf(by_cost && choice.met(), target.CostOf(choice.outcomes));
  document["by_predicted_class"] = AcceptedClassesJson(choice);
  document["explanation"] = JsonIf(choice.met(), Explanation(choice));
  document["reason"] = JsonIf(!choice.met(), Explanation(choice));
  document["shortfall"] =
      choice.met() ? Json() : ShortfallJson(*choice.shortfall, choice.weighted_rows);
  const auto& reject = target.reject;
  document["reject_goal"] = reject ? Json(GoalName(reject->goal)) : Json();
  document["reject_target"] = reject ? Json(reject->value) : Json();
  AddRejection(choice.rejection, choice.weighted_rows, document);
  document["reject_shortfall"] = choice.reject_shortfall
                                     ? ShortfallJson(*choice.reject_shortfall, choice.weighted_rows)
                                     : Json();
  document["slices"] = SliceChoicesJson(choice);
  AddSample(choice, document);
  return Dump(document);
}

}  // namespace neural::report
