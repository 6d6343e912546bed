#include "model/model_policy.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::nn {
namespace {

constexpr const char* kUseOwnPredictions =
    "Choose the threshold on this model's own predictions, such as its holdout.csv.";

// The classes that the policy knows by name. Only a score for each need name all the model's.
std::vector<std::string> ClassesNamedBy(const policy::Policy& policy) {
  const policy::Scores& scores = policy.scores;
  if (scores.pools_other_classes) return {scores.classes[scores.scored_class]};
  std::vector<std::string> names = scores.classes;
  if (names.empty() && policy.split == policy::Split::kClass) {
    for (const policy::Rule& rule : policy.rules) names.push_back(rule.name);
  }
  return names;
}

void CheckPolicyFitsModel(const policy::Policy& policy, const std::vector<std::string>& classes) {
  const policy::Scores& scores = policy.scores;
  if (scores.kind == ScoreKind::kRaw) {
    throw Error("A model applies its threshold to probabilities, and this one is on raw scores.",
                "Choose it on the model's holdout.csv, without --raw.");
  }
  if (policy.split == policy::Split::kTag || scores.saved_prediction) {
    throw Error(
        fmt::format("A model answers with its most probable class, and this policy is for {}.",
                    scores.saved_prediction ? "predictions that differ from it" : "tags"),
        kUseOwnPredictions);
  }
  const std::vector<std::string> named = ClassesNamedBy(policy);
  CheckClassesOfModel(named, scores.layout == Layout::kScorePerClass, classes);
  if (scores.layout != Layout::kOneScore) return;
  if (!policy.positive && classes.size() > 2) {
    throw Error(
        "One class's score does not give the highest score of a model with more than two classes.",
        "Leave out --view, or choose the threshold on the model's holdout.csv.");
  }
  if ((policy.calibration || policy.split == policy::Split::kClass) &&
      named.size() != classes.size()) {
    throw Error("This policy was made on one class's score, and needs those of all the model's.",
                kUseOwnPredictions);
  }
}

}  // namespace

void CheckClassesOfModel(std::span<const std::string> named, bool must_be_all,
                         const std::vector<std::string>& classes) {
  const std::set<std::string> theirs(named.begin(), named.end());
  const std::set<std::string> ours(classes.begin(), classes.end());
  if (must_be_all ? theirs == ours : std::ranges::includes(ours, theirs)) return;
  throw Error(fmt::format("the model's classes are {}, but those of the predictions are {}.",
                          ListOfNames(classes), ListOfNames(named)),
              kUseOwnPredictions);
}

policy::Policy FittedToClasses(policy::Policy policy, const std::vector<std::string>& classes) {
  policy.Check();
  CheckPolicyFitsModel(policy, classes);
  if (policy.calibration) {
    const std::vector<std::string>& theirs = policy.scores.classes;
    const std::vector<double> bias = policy.calibration->bias;
    for (size_t i = 0; i < classes.size(); ++i) {
      policy.calibration->bias[i] = bias[std::ranges::find(theirs, classes[i]) - theirs.begin()];
    }
  }
  policy.scores = {.classes = classes};
  return policy;
}

bool IsOneThreshold(const policy::Policy& policy) {
  const policy::Rule& rule = policy.rules.front();
  return policy.split == policy::Split::kNone && !policy.calibration && rule.accept_from &&
         (!rule.can_reject() || rule.reject_below == rule.accept_from);
}

Decision DecisionWithin(const policy::Policy& policy) {
  const policy::Rule& rule = policy.rules.front();
  Decision decision{std::nextafter(1.0, 2.0), policy.positive};
  if (policy.split != policy::Split::kNone || policy.calibration || !rule.accept_from)
    return decision;
  decision.threshold = std::clamp(*rule.accept_from, 0.0, decision.threshold);
  const policy::Promise& promise = policy.promise;
  if (promise.goal.empty()) return decision;
  decision.promise = {.goal = promise.goal == "triage" ? "precision" : promise.goal,
                      .level = promise.level,
                      .guaranteed = promise.level.has_value(),
                      .rows = rule.rows};
  for (const auto& target : {promise.coverage, promise.recall, promise.precision}) {
    if (target) decision.promise->target = target;
  }
  return decision;
}

policy::Policy PolicyOf(const Classifier& classifier) {
  if (classifier.policy() != nullptr) return *classifier.policy();
  const Decision decision = classifier.decision().value_or(Decision());
  policy::Policy policy{.scores = {.classes = classifier.classes()},
                        .positive = decision.positive,
                        .rules = {{.accept_from = decision.threshold}},
                        .plain_sample = false};
  if (const auto& promise = decision.promise) {
    // A decision's promise is whatever its maker wrote, and a policy holds only a sound one.
    const bool is_share = promise->target > 0 && promise->target < 1;
    policy.promise.goal = promise->goal;
    if (is_share && promise->goal == "precision") policy.promise.precision = promise->target;
    if (is_share && promise->goal == "recall") policy.promise.recall = promise->target;
    if (promise->guaranteed && promise->level > 0.5 && promise->level < 1) {
      policy.promise.level = promise->level;
    }
  }
  return policy;
}

policy::Decisions DecideProbabilities(const policy::Decider& decider,
                                      std::span<const double> probabilities,
                                      std::span<const std::string> slices, ThreadPool& pool,
                                      size_t shortlist) {
  const PredictionSchema schema{.classes = decider.policy().scores.classes,
                                .slice_names = {slices.begin(), slices.end()}};
  std::vector<int32_t> slice_numbers(slices.size());
  std::iota(slice_numbers.begin(), slice_numbers.end(), 0);
  return decider.Decide({.schema = &schema,
                         .scores = ScoreMatrix::Of(probabilities, schema.classes.size()),
                         .slices = slice_numbers},
                        pool, shortlist);
}

std::vector<Answer> AnswersOfPolicy(const policy::Decider& decider,
                                    std::span<const double> probabilities,
                                    std::span<const std::string> slices) {
  ThreadPool one_thread(1);
  const policy::Decisions decisions =
      DecideProbabilities(decider, probabilities, slices, one_thread);
  std::vector<Answer> answers(decisions.actions.size());
  for (size_t row = 0; row < answers.size(); ++row) {
    answers[row] = {static_cast<size_t>(decisions.predictions[row]), decisions.confidences[row],
                    decisions.actions[row] == policy::Action::kAccept,
                    decisions.actions[row] == policy::Action::kReject};
  }
  return answers;
}

}  // namespace neural::nn
