#pragma once

#include <functional>
#include <span>
#include <string>

#include "model/onnx/graph.h"
#include "neural/nn/network.h"

namespace neural::formats {

// Adds a spec's blocks, from flat rows of features to flat rows, and takes their parameters off the
// front of `parameters`. `activate` adds the spec's activation.
std::string AddBlocks(OnnxGraph& graph, const nn::NetworkSpec& spec, const std::string& features,
                      std::span<const nn::NamedMatrix<const float>>& parameters,
                      const std::function<std::string(const std::string&)>& activate);

}  // namespace neural::formats
