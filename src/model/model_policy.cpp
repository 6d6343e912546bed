#include "model/model_policy.h"

#include <fmt/format.h>

#include <algorithm>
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
  const PredictionSchema& scores = policy.scores;
  if (scores.pools_other_classes) return {scores.classes[scores.scored_class]};
  std::vector<std::string> names = scores.classes;
  if (names.empty() && policy.split == policy::Split::kClass) {
    for (const policy::Rule& rule : policy.rules) names.push_back(rule.name);
  }
  return names;
}

void CheckPolicyFitsModel(const policy::Policy& policy, const std::vector<std::string>& classes) {
  const PredictionSchema& scores = policy.scores;
  if (scores.score_kind == ScoreKind::kRaw) {
    throw Error("A model applies its threshold to probabilities, and this one is on raw scores.",
                "Choose it on the model's holdout.csv, without --raw.", "raw");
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
        "Leave out --view, or choose the threshold on the model's holdout.csv.", "view");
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

policy::Policy PolicyOf(const Classifier& classifier) {
  if (classifier.policy() != nullptr) return *classifier.policy();
  return {.scores = {.classes = classifier.classes()},
          .rules = {{.accept_from = 0}},
          .gated = classifier.has_gate()};
}

policy::Policy WithThreshold(const policy::Policy& policy, double threshold) {
  if (!(threshold >= 0 && threshold <= 1)) {
    throw Error(fmt::format("A threshold must lie in 0..1, not {}.", threshold));
  }
  return {.scores = policy.scores,
          .calibration = policy.calibration,
          .positive = policy.positive,
          .rules = {{.accept_from = threshold}},
          .gated = policy.gated,
          .defers = policy.defers};
}

std::vector<Answer> AnswersOfPolicy(const policy::Decider& decider, const Scores& scores,
                                    std::span<const std::string> slices) {
  const PredictionSchema schema{.classes = decider.policy().scores.classes,
                                .slice_names = {slices.begin(), slices.end()}};
  std::vector<int32_t> slice_numbers(slices.size());
  std::iota(slice_numbers.begin(), slice_numbers.end(), 0);
  ThreadPool one_thread(1);
  const policy::Decisions decisions =
      decider.Decide({.schema = &schema,
                      .scores = ScoreMatrix::Of(scores.probabilities, schema.classes.size()),
                      .slices = slice_numbers,
                      .unusual = scores.unusual},
                     one_thread);
  std::vector<Answer> answers(decisions.actions.size());
  for (size_t row = 0; row < answers.size(); ++row) {
    answers[row] = {static_cast<size_t>(decisions.predictions[row]), decisions.confidences[row],
                    decisions.actions[row] == policy::Action::kAccept,
                    decisions.actions[row] == policy::Action::kReject,
                    !scores.unusual.empty() && scores.unusual[row] != 0};
  }
  return answers;
}

}  // namespace neural::nn
