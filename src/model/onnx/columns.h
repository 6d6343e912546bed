#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/onnx/graph.h"
#include "neural/data/encoder.h"

namespace neural::formats {

// Adds the inputs of a table, "numbers" and "texts", and returns the features that Encoder gives.
std::string EncodeColumns(OnnxGraph& graph, const data::Encoder& encoder);

// Whether "numbers" is float64, since float32 would lose the detail of some column.
bool TakesDoubles(const data::Encoder& encoder);

std::string CastTo(OnnxGraph& graph, const std::string& value, OnnxGraph::Type type);
std::string PickColumns(OnnxGraph& graph, const std::string& matrix,
                        const std::vector<int64_t>& columns);

}  // namespace neural::formats
