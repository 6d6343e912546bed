#include "model/stored/policy_json.h"

#include <algorithm>

#include "model/model_policy.h"

namespace neural::formats {
namespace {

// A decision's promise is whatever its maker wrote, and a policy holds only a sound one.
policy::Promise PromiseOfDecision(const Json& stored) {
  policy::Promise promise{.goal = stored.at("goal").get<std::string>()};
  if (const auto target = OptionalAt<double>(stored, "target"); target > 0 && target < 1) {
    if (promise.goal == "precision") promise.precision = target;
    if (promise.goal == "recall") promise.recall = target;
    if (promise.goal == "coverage") promise.coverage = target;
  }
  const auto level = OptionalAt<double>(stored, "level");
  if (stored.at("guaranteed").get<bool>() && level > 0.5 && level < 1) promise.level = level;
  return promise;
}

policy::Policy PolicyOfDecision(const Json& stored, const std::vector<std::string>& classes) {
  policy::Policy policy = nn::WithThreshold(
      {.scores = {.classes = classes}, .positive = OptionalAt<std::string>(stored, "positive")},
      stored.at("threshold").get<double>());
  if (stored.at("view").get<std::string>() != (policy.positive ? "class" : "top1")) {
    throw Damaged("the view of its threshold does not fit its positive class");
  }
  if (const Json& promise = stored.at("promise"); !promise.is_null()) {
    policy.promise = PromiseOfDecision(promise);
    policy.rules.front().rows = static_cast<int64_t>(AsCount(promise.at("rows")));
  }
  return policy;
}

// Whether another program has changed the decision, and left the policy beside it as it was.
bool WasEdited(const Json& decision, const policy::Policy& policy) {
  if (!policy.threshold() || policy.calibration) return false;
  return decision.is_null() || decision.at("threshold") != std::max(*policy.threshold(), 0.0) ||
         decision.at("positive") != OrNull(policy.positive);
}

}  // namespace

Json PolicyJson(const policy::Policy* policy) {
  return policy != nullptr ? Json::parse(SerializePolicy(*policy)) : Json();
}

std::optional<policy::Policy> ReadPolicy(const Json& description,
                                         const std::vector<std::string>& classes) {
  std::optional<policy::Policy> policy;
  if (const Json stored = description.value("policy", Json()); !stored.is_null()) {
    policy = policy::DeserializePolicy(DumpJson(stored));
  }
  if (!description.contains("decision")) return policy;
  const Json& decision = description.at("decision");
  if (policy && !WasEdited(decision, *policy)) return policy;
  if (decision.is_null()) return std::nullopt;
  return PolicyOfDecision(decision, classes);
}

}  // namespace neural::formats
