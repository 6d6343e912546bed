#include "certify/choosing/chosen_policy.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "certify/choosing/target.h"

namespace neural::metrics {
namespace {

// `Cut` is ThresholdChoice or SliceChoice.
template <typename Cut>
policy::Rule RuleOfCut(const std::string& name, const ThresholdTarget& target, const Cut& cut) {
  // Rounded down, the parts of a sum of weights stay within the whole.
  const auto whole = [](double rows) { return static_cast<int64_t>(std::min(rows, 1e15)); };
  policy::Rule rule{.name = name,
                    .accepted = whole(cut.outcomes.accepted()),
                    .wrongly_accepted = whole(cut.outcomes.false_positives),
                    .rejected = whole(cut.rejection.rows()),
                    .wrongly_rejected = whole(cut.rejection.positives),
                    .unusual = whole(cut.unusual)};
  rule.rows = std::max(whole(cut.outcomes.rows()), rule.accepted + rule.rejected + rule.unusual);
  if (!std::isnan(cut.limit)) rule.accept_from = cut.limit;
  if (!std::isnan(cut.rejection.limit)) {
    (target.rejects_by_npv() ? rule.reject_up_to : rule.reject_below) = cut.rejection.limit;
  }
  return rule;
}

void RecordTarget(const ThresholdTarget& target, policy::Promise& promise) {
  promise.goal = GoalName(target);
  const auto record = [&promise](Goal goal, double value) {
    if (goal == Goal::kPrecision) promise.precision = value;
    if (goal == Goal::kRecall) promise.recall = value;
    if (goal == Goal::kNpv) promise.npv = value;
    if (goal == Goal::kCoverage) promise.coverage = value;
  };
  record(target.goal, target.value);
  if (target.reject) record(target.reject->goal, target.reject->value);
  if (target.defers()) promise.accuracy = target.value;
  if (target.asks_for_guarantee()) promise.level = target.level;
}

void RecordSample(const SampleFigures& sample, policy::Promise& promise) {
  promise.skipped_rows = sample.skipped_rows;
  for (const RowKey& key : sample.keys) {
    promise.group_size = std::max(promise.group_size, key.group_size);
    if (key.kind == RowKey::Kind::kScore) {
      promise.distinct_scores = true;
    } else {
      promise.keys.push_back(key.column);
    }
    // Later rows have an owner too, but no column that tells their duplicates.
    if (key.kind == RowKey::Kind::kColumn && !promise.group) promise.group = key.column;
  }
}

}  // namespace

policy::Policy PolicyForOutput(PredictionSchema output, std::optional<std::string> positive,
                               bool calibrated) {
  // Later rows need no saved prediction where it only repeats the scores, or calibration redoes it.
  output.saved_prediction = output.saved_prediction && !positive && !calibrated;
  if (!output.saved_prediction && !output.from_confidence && output.layout != Layout::kConfidence) {
    output.prediction_column.reset();
  }
  const policy::Split split = output.multilabel ? policy::Split::kTag : policy::Split::kNone;
  return {.scores = std::move(output), .positive = std::move(positive), .split = split};
}

policy::Policy PolicyOfChoice(policy::Policy policy, const ThresholdChoice& choice) {
  if (policy.split == policy::Split::kNone) policy.rules = {RuleOfCut("", choice.target, choice)};
  for (const SliceChoice& slice : choice.slices) {
    policy.rules.push_back(RuleOfCut(slice.name, choice.target, slice));
  }
  RecordTarget(choice.target, policy.promise);
  RecordSample(choice.sample, policy.promise);
  policy.plain_sample = !choice.weighted_rows;
  return policy;
}

}  // namespace neural::metrics
