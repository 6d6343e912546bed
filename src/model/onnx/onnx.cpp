#include "neural/formats/onnx.h"

#include <numbers>
#include <span>
#include <vector>

#include "model/model_policy.h"
#include "model/onnx/answers.h"
#include "model/onnx/blocks.h"
#include "model/onnx/columns.h"
#include "model/onnx/gate.h"
#include "model/onnx/graph.h"
#include "model/scorers/scorer.h"
#include "model/stored/policy_json.h"

namespace neural::formats {
namespace {

std::string AddActivation(OnnxGraph& graph, nn::Activation activation, const std::string& x) {
  switch (activation) {
    case nn::Activation::kRelu:
      return graph.AddNode("Relu", {x});
    case nn::Activation::kLeakyRelu:
      return graph.AddNode("LeakyRelu", {x}, {{"alpha", nn::kLeakyReluSlope}});
    case nn::Activation::kSigmoid:
      return graph.AddNode("Sigmoid", {x});
    case nn::Activation::kTanh:
      return graph.AddNode("Tanh", {x});
    case nn::Activation::kSilu:
      return graph.AddNode("Mul", {x, graph.AddNode("Sigmoid", {x})});
    case nn::Activation::kGelu:
      break;
  }
  const std::string scaled =
      graph.AddNode("Div", {x, graph.AddScalar(std::numbers::sqrt2_v<float>)});
  const std::string erf = graph.AddNode("Erf", {scaled});
  const std::string gate = graph.AddNode("Add", {erf, graph.AddScalar(1.0F)});
  const std::string doubled = graph.AddNode("Mul", {x, gate});
  return graph.AddNode("Mul", {doubled, graph.AddScalar(0.5F)});
}

std::string MatrixConstant(OnnxGraph& graph, PanelView<const float> matrix) {
  const Tensor copy = matrix.ToTensor();
  return graph.AddConstant(
      copy.values(), {static_cast<int64_t>(matrix.rows()), static_cast<int64_t>(matrix.columns())});
}

std::string AddNetwork(OnnxGraph& graph, const nn::Classifier& classifier, std::string value) {
  const auto activate = [&](const std::string& x) {
    return AddActivation(graph, classifier.spec().activation, x);
  };
  const auto all = classifier.network().Parameters();
  std::span parameters(all);
  value = AddBlocks(graph, classifier.spec(), value, parameters, activate);
  for (size_t i = 0; i < parameters.size(); i += 2) {  // Weight, bias, weight, bias...
    if (i > 0) value = activate(value);
    value = graph.AddNode("Gemm", {value, MatrixConstant(graph, parameters[i].values),
                                   MatrixConstant(graph, parameters[i + 1].values)});
  }
  return value;
}

// In float64, as in Classifier: thresholds often lie closer to 1 than float32 can tell apart.
std::string AddProbabilities(OnnxGraph& graph, double temperature, const std::string& logits) {
  const std::string tempered = graph.AddNode(
      "Div", {CastTo(graph, logits, OnnxGraph::kDouble), graph.AddScalar(temperature)});
  return graph.AddNode("Softmax", {tempered}, {{"axis", int64_t{1}}});
}

template <typename Column>
std::string ColumnNamesJson(const std::vector<Column>& columns) {
  Json names = Json::array();
  for (const Column& column : columns) {
    if (!column.name.empty()) names.push_back(column.name);
  }
  return DumpJson(names);
}

}  // namespace

std::string ToOnnx(const nn::Classifier& classifier) {
  OnnxGraph graph;
  const data::Encoder& encoder = classifier.encoder();
  data::ExportedColumns columns;
  for (const data::InputColumn& column : encoder.columns())
    column.kind->Export(column.name, columns);
  const EncodedColumns encoded = EncodeColumns(graph, columns);
  const std::string logits = AddNetwork(graph, classifier, encoded.features);
  const std::string unusual = encoder.has_gate() ? AddGate(graph, encoder, columns, encoded) : "";
  const policy::Policy policy = nn::PolicyOf(classifier);
  AddAnswers(graph, policy, AddProbabilities(graph, classifier.temperature(), logits), unusual);
  if (encoder.has_gate()) graph.AddOutput("unusual", unusual, OnnxGraph::kBool, {});
  return graph.Serialize({{"format_version", "2"},
                          {"classes", DumpJson(classifier.classes())},
                          {"numbers", ColumnNamesJson(columns.numbers)},
                          {"texts", ColumnNamesJson(columns.categories)},
                          {"decision", DumpJson(DecisionSummary(classifier.policy()))},
                          {"policy", DumpJson(PolicyJson(classifier.policy()))}});
}

}  // namespace neural::formats
