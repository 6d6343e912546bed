#include "neural/policy/policy.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_set>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::policy {
namespace {

void RequireOfPolicy(bool holds, std::string_view fault) {
  if (!holds) throw Error(fmt::format("the policy is not valid: {}.", fault));
}

void CheckPolicyScores(const PredictionSchema& scores) {
  const size_t classes = scores.classes.size();
  const bool per_class = scores.layout == Layout::kScorePerClass;
  RequireOfPolicy(scores.layout != Layout::kNoScores, "it reads no scores");
  RequireOfPolicy(per_class ? classes > 0 : classes == (scores.layout == Layout::kOneScore ? 2 : 0),
                  "its classes do not fit its layout");
  RequireOfPolicy(scores.scored_class == 0 || scores.scored_class == 1,
                  "its score belongs to neither class");
  RequireOfPolicy(scores.score_columns.empty() || scores.score_columns.size() == 1 ||
                      (per_class && scores.score_columns.size() == classes),
                  "its columns do not fit its classes");
  const std::unordered_set<std::string_view> distinct(scores.classes.begin(), scores.classes.end());
  RequireOfPolicy(distinct.size() == classes, "it names a class twice");
}

void CheckPolicyCalibration(const Calibration& calibration, const PredictionSchema& scores) {
  // Wide, but narrow enough that no logit overflows on the way.
  constexpr double kLargest = 1e6;
  RequireOfPolicy(scores.score_kind != ScoreKind::kRaw && !scores.classes.empty(),
                  "its scores cannot be calibrated");
  RequireOfPolicy(calibration.temperature >= 1 / kLargest && calibration.temperature <= kLargest,
                  "its temperature is out of range");
  RequireOfPolicy(calibration.bias.size() == scores.classes.size() &&
                      std::ranges::all_of(calibration.bias,
                                          [](double bias) { return std::abs(bias) <= kLargest; }),
                  "it does not have a finite bias for each class");
}

void CheckPolicyRule(const Rule& rule, ScoreKind kind) {
  for (const auto& threshold : {rule.accept_from, rule.reject_up_to, rule.reject_below}) {
    if (!threshold) continue;
    RequireOfPolicy(!std::isnan(*threshold), "a threshold is NaN");
    // Rounded probabilities can pass 0 or 1 by a hair.
    RequireOfPolicy(kind == ScoreKind::kRaw || std::abs(*threshold - 0.5) < 0.51,
                    fmt::format("the threshold {} is not a probability", *threshold));
  }
  RequireOfPolicy(!rule.reject_up_to || !rule.reject_below, "a rule has two ways to reject");
  if (rule.accept_from && rule.can_reject()) {
    RequireOfPolicy(rule.reject_up_to ? *rule.reject_up_to < *rule.accept_from
                                      : *rule.reject_below <= *rule.accept_from,
                    "a rule both accepts and rejects some scores");
  }
  const auto within = [](int64_t part, int64_t whole) { return part >= 0 && part <= whole; };
  RequireOfPolicy(within(rule.accepted, rule.rows) &&
                      within(rule.rejected, rule.rows - rule.accepted) &&
                      within(rule.unusual, rule.rows - rule.accepted - rule.rejected) &&
                      within(rule.wrongly_accepted, rule.accepted) &&
                      within(rule.wrongly_rejected, rule.rejected),
                  "the counts of a rule do not add up");
}

void CheckPolicySplit(const Policy& policy) {
  const std::vector<Rule>& rules = policy.rules;
  const PredictionSchema& scores = policy.scores;
  RequireOfPolicy(policy.split == Split::kNone ? rules.size() == 1 : !rules.empty(),
                  fmt::format("it has {} rules", rules.size()));
  std::unordered_set<std::string_view> seen;
  for (const Rule& rule : rules) {
    if (!seen.insert(rule.name).second) {
      RequireOfPolicy(false, "it has two rules for " + Quoted(rule.name));
    }
  }
  RequireOfPolicy(policy.split == Split::kColumn || policy.by.empty(),
                  "it names a slice column and has no slices");
  if (policy.split == Split::kClass) {
    RequireOfPolicy(!policy.positive && scores.layout != Layout::kCorrectness,
                    "it has a rule for each predicted class, and predicts none");
  } else if (policy.split == Split::kTag) {
    RequireOfPolicy(scores.layout == Layout::kScorePerClass && !policy.positive &&
                        !policy.calibration &&
                        std::ranges::equal(rules, scores.classes, {}, &Rule::name),
                    "it does not have one plain rule for each tag");
  }
}

void CheckPolicyPromise(const Promise& promise) {
  for (const auto& share :
       {promise.precision, promise.npv, promise.recall, promise.coverage, promise.accuracy}) {
    if (!share) continue;
    RequireOfPolicy(*share > 0 && (promise.level ? *share < 1 : *share <= 1),
                    "a target is not between 0 and 1");
  }
  RequireOfPolicy(!promise.level || (*promise.level > 0.5 && *promise.level < 1),
                  "its level is not between 0.5 and 1");
  RequireOfPolicy(promise.group_cap >= 1 && promise.group_size >= 1, "a group has under one row");
}

}  // namespace

std::string_view Name(Action action) {
  constexpr std::array<std::string_view, 4> kNames = {"review", "accept", "reject", "defer"};
  return kNames.at(static_cast<size_t>(action));
}

bool Policy::can_reject() const { return std::ranges::any_of(rules, &Rule::can_reject); }

std::optional<double> Policy::threshold() const {
  return split == Split::kNone && !rules.empty() ? rules.front().accept_from : std::nullopt;
}

void Policy::Check() const {
  CheckPolicyScores(scores);
  if (calibration) CheckPolicyCalibration(*calibration, scores);
  if (positive) {
    RequireOfPolicy(std::ranges::count(scores.classes, *positive) == 1,
                    "it has no score for its positive class " + Quoted(*positive));
  } else {
    RequireOfPolicy(scores.layout != Layout::kOneScore || scores.score_kind != ScoreKind::kRaw,
                    "it has one raw score and no positive class");
  }
  for (const Rule& rule : rules) CheckPolicyRule(rule, scores.score_kind);
  CheckPolicySplit(*this);
  CheckPolicyPromise(promise);
  RequireOfPolicy(!defers || (!can_reject() && !positive && split != Split::kTag),
                  "it defers, and has no one answer to accept");
}

}  // namespace neural::policy
