#pragma once

#include <string>

#include "model/onnx/graph.h"
#include "neural/policy/policy.h"

namespace neural::formats {

// Adds the outputs that follow from the model's float64 `probabilities` by its policy, and the
// input "slice" where that has a threshold for each slice.
void AddAnswers(OnnxGraph& graph, const policy::Policy& policy, const std::string& probabilities);

}  // namespace neural::formats
