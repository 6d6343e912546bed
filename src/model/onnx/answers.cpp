#include "model/onnx/answers.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/softmax.h"
#include "model/onnx/columns.h"
#include "policy/name_matcher.h"

namespace neural::formats {
namespace {

std::string AddCalibration(OnnxGraph& graph, const policy::Calibration& calibration,
                           const std::string& probabilities) {
  const std::string floored =
      graph.AddNode("Max", {probabilities, graph.AddScalar(kLeastProbability)});
  const std::string tempered = graph.AddNode(
      "Div", {graph.AddNode("Log", {floored}), graph.AddScalar(calibration.temperature)});
  const std::string bias = graph.AddConstant(calibration.bias, {std::ssize(calibration.bias)});
  return graph.AddNode("Softmax", {graph.AddNode("Add", {tempered, bias})}, {{"axis", int64_t{1}}});
}

// Each row's index into the rules; one past them where it has none.
std::string AddRuleOfRow(OnnxGraph& graph, const policy::Policy& policy,
                         const std::string& prediction) {
  std::vector<std::string> names;
  names.reserve(policy.rules.size());
  for (const policy::Rule& rule : policy.rules) names.push_back(rule.name);
  std::vector<int64_t> rules;
  if (policy.split == policy::Split::kColumn) {
    std::vector<std::string> spellings;
    for (const auto& [spelling, rule] : policy::NameMatcher(policy.rules).Spellings()) {
      spellings.push_back(spelling);
      rules.push_back(rule);
    }
    return graph.AddNode("LabelEncoder", {graph.AddInput("slice", OnnxGraph::kString, {})},
                         {{"keys_strings", spellings},
                          {"values_int64s", rules},
                          {"default_int64", int64_t{std::ssize(names)}}});
  }
  for (const std::string& name : policy.scores.classes) {
    const bool by_class = policy.split == policy::Split::kClass;
    rules.push_back(by_class ? std::ranges::find(names, name) - names.begin() : 0);
  }
  return graph.AddNode("Gather", {graph.AddConstant(rules, {std::ssize(rules)}), prediction});
}

// The flags of the accepted rows and, if the policy can reject, of the rejected.
std::pair<std::string, std::string> AddActions(OnnxGraph& graph, const policy::Policy& policy,
                                               const std::string& prediction,
                                               const std::string& confidence,
                                               const std::string& unusual) {
  // No probability meets these.
  constexpr double kNeverAccept = 2;
  constexpr double kNeverReject = -1;
  std::vector<double> accept_from;
  std::vector<double> reject_up_to;
  for (const policy::Rule& rule : policy.rules) {
    accept_from.push_back(rule.accept_from.value_or(kNeverAccept));
    reject_up_to.push_back(rule.reject_below ? std::nextafter(*rule.reject_below, kNeverReject)
                                             : rule.reject_up_to.value_or(kNeverReject));
  }
  accept_from.push_back(kNeverAccept);
  reject_up_to.push_back(kNeverReject);
  const std::string rule = AddRuleOfRow(graph, policy, prediction);
  const auto add_flag = [&](const char* comparison, const std::vector<double>& limits) {
    const std::string limit =
        graph.AddNode("Gather", {graph.AddConstant(limits, {std::ssize(limits)}), rule});
    std::string flag = graph.AddNode(comparison, {confidence, limit});
    if (policy.gated) {
      flag = graph.AddNode("And", {flag, graph.AddNode("Not", {unusual})});
    }
    return flag;
  };
  return {add_flag("GreaterOrEqual", accept_from),
          policy.can_reject() ? add_flag("LessOrEqual", reject_up_to) : ""};
}

// The most probable class but `positive`.
std::string AddBestOther(OnnxGraph& graph, const std::string& probabilities, size_t classes,
                         int64_t positive) {
  std::vector<double> handicap(classes);
  handicap[positive] = 2;
  const std::string others =
      graph.AddNode("Sub", {probabilities, graph.AddConstant(handicap, {std::ssize(handicap)})});
  return graph.AddNode("ArgMax", {others}, {{"axis", int64_t{1}}, {"keepdims", int64_t{0}}});
}

}  // namespace

void AddAnswers(OnnxGraph& graph, const policy::Policy& policy, const std::string& probabilities,
                const std::string& unusual) {
  const std::vector<std::string>& classes = policy.scores.classes;
  const std::string calibrated = policy.calibration
                                     ? AddCalibration(graph, *policy.calibration, probabilities)
                                     : probabilities;
  std::string candidates = calibrated;
  // The class view chooses among one column, and counts from that column's place.
  int64_t first = 0;
  if (policy.positive) {
    first = std::ranges::find(classes, *policy.positive) - classes.begin();
    candidates = PickColumns(graph, candidates, {first});
  }
  const std::string best =
      graph.AddNode("ArgMax", {candidates}, {{"axis", int64_t{1}}, {"keepdims", int64_t{0}}});
  std::string prediction =
      graph.AddNode("Add", {best, graph.AddConstant(std::span<const int64_t>(&first, 1), {})});
  const std::string confidence = graph.AddNode(
      "ReduceMax", {candidates}, {{"axes", std::vector<int64_t>{1}}, {"keepdims", int64_t{0}}});

  const auto [accepted, rejected] = AddActions(graph, policy, prediction, confidence, unusual);
  if (policy.positive && policy.can_reject()) {
    prediction = graph.AddNode(
        "Where", {rejected, AddBestOther(graph, calibrated, classes.size(), first), prediction});
  }

  graph.AddOutput("probabilities", probabilities, OnnxGraph::kDouble, {std::ssize(classes)});
  graph.AddOutput("prediction", prediction, OnnxGraph::kInt64, {});
  graph.AddOutput("confidence", confidence, OnnxGraph::kDouble, {});
  graph.AddOutput("accepted", accepted, OnnxGraph::kBool, {});
  if (policy.can_reject()) graph.AddOutput("rejected", rejected, OnnxGraph::kBool, {});
}

Json DecisionSummary(const policy::Policy* policy) {
  if (policy == nullptr) return nullptr;
  Json summary = {{"threshold", OrNull(policy->threshold())},
                  {"view", policy->positive ? "class" : "top1"},
                  {"positive", OrNull(policy->positive)},
                  {"promise", nullptr}};
  const policy::Promise& promise = policy->promise;
  if (promise.goal.empty()) return summary;
  std::optional<double> target;
  for (const auto& share :
       {promise.npv, promise.accuracy, promise.coverage, promise.recall, promise.precision}) {
    if (share) target = share;
  }
  int64_t rows = 0;
  for (const policy::Rule& rule : policy->rules) rows += rule.rows;
  summary["promise"] = {{"goal", promise.goal},
                        {"target", OrNull(target)},
                        {"level", OrNull(promise.level)},
                        {"guaranteed", promise.level.has_value()},
                        {"rows", rows}};
  return summary;
}

}  // namespace neural::formats
