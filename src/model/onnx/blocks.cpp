#include "model/onnx/blocks.h"

#include <utility>
#include <vector>

#include "nn/image/image_layer.h"

namespace neural::formats {
namespace {

using Whole = std::vector<int64_t>;
using ParametersLeft = std::span<const nn::NamedMatrix<const float>>;

Tensor TakeParameter(ParametersLeft& parameters) {
  return std::exchange(parameters, parameters.subspan(1)).front().values.ToTensor();
}

std::string AddConvolution(OnnxGraph& graph, const std::string& value, ParametersLeft& parameters) {
  const Tensor weights = TakeParameter(parameters);
  const size_t inputs = weights.rows() / 9;
  std::vector<float> filters;  // [outputs][inputs][3][3]
  for (size_t output = 0; output < weights.columns(); ++output) {
    for (size_t i = 0; i < weights.rows(); ++i) {
      filters.push_back(weights(i % 9 * inputs + i / 9, output));
    }
  }
  const Whole shape = {static_cast<int64_t>(weights.columns()), static_cast<int64_t>(inputs), 3, 3};
  return graph.AddNode("Conv", {value, graph.AddConstant(filters, shape)},
                       {{"kernel_shape", Whole{3, 3}}, {"pads", Whole{1, 1, 1, 1}}});
}

// Ours and ONNX's have the scale, the shift, the mean and the variance in the same order.
std::string AddNormalization(OnnxGraph& graph, const std::string& value,
                             ParametersLeft& parameters) {
  std::vector<std::string> inputs = {value};
  while (inputs.size() < 5) {
    const Tensor figures = TakeParameter(parameters);
    inputs.push_back(graph.AddConstant(figures.values(), {std::ssize(figures.values())}));
  }
  return graph.AddNode("BatchNormalization", inputs, {{"epsilon", nn::kVarianceFloor}});
}

std::string AddHalving(OnnxGraph& graph, const char* operation, const std::string& value) {
  return graph.AddNode(operation, {value},
                       {{"kernel_shape", Whole{2, 2}}, {"strides", Whole{2, 2}}});
}

std::string AddResidual(OnnxGraph& graph, const std::string& input, ParametersLeft& parameters) {
  std::string value = input;
  for (int round = 0; round < 2; ++round) {
    value = AddConvolution(graph, value, parameters);
    value = graph.AddNode("Relu", {AddNormalization(graph, value, parameters)});
  }
  return graph.AddNode("Add", {input, value});
}

}  // namespace

std::string AddBlocks(OnnxGraph& graph, const nn::NetworkSpec& spec, const std::string& features,
                      ParametersLeft& parameters,
                      const std::function<std::string(const std::string&)>& activate) {
  using enum nn::Block::Kind;
  if (spec.blocks.empty()) return features;
  // ONNX has the channels first.
  const Whole sides = {-1, static_cast<int64_t>(spec.image.height),
                       static_cast<int64_t>(spec.image.width),
                       static_cast<int64_t>(spec.image.channels)};
  std::string value = graph.AddNode("Reshape", {features, graph.AddConstant(sides, {4})});
  value = graph.AddNode("Transpose", {value}, {{"perm", Whole{0, 3, 1, 2}}});
  for (const nn::Block& block : spec.blocks) {
    if (block.kind == kResidual) {
      value = AddResidual(graph, value, parameters);
    } else if (block.kind == kGlobalAverage) {
      value = graph.AddNode("GlobalAveragePool", {value});
    } else {
      value = AddConvolution(graph, value, parameters);
      if (block.kind == kMaxPooled) value = AddHalving(graph, "MaxPool", value);
      value = activate(AddNormalization(graph, value, parameters));
      if (block.kind == kAveragePooled) value = AddHalving(graph, "AveragePool", value);
    }
  }
  value = graph.AddNode("Transpose", {value}, {{"perm", Whole{0, 2, 3, 1}}});
  return graph.AddNode("Flatten", {value});
}

}  // namespace neural::formats
