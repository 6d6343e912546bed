#pragma once

#include <string>

#include "core/stored_json.h"
#include "model/onnx/graph.h"
#include "neural/policy/policy.h"

namespace neural::formats {

// Adds the outputs that follow from the model's float64 `probabilities` by its policy, and the
// input "slice" where that has a threshold for each slice. `unusual` is the gate's
// bool [rows], or empty for a model with none.
void AddAnswers(OnnxGraph& graph, const policy::Policy& policy, const std::string& probabilities,
                const std::string& unusual);

// For the graph's metadata: the threshold, where there is only one, with its view and its promise.
Json DecisionSummary(const policy::Policy* policy);

}  // namespace neural::formats
