#pragma once

#include <string>

#include "model/columns/exported.h"
#include "model/onnx/columns.h"
#include "model/onnx/graph.h"
#include "neural/data/encoder.h"

namespace neural::formats {

// Returns what Encoder::FindUnusual gives, as bool [rows].
std::string AddGate(OnnxGraph& graph, const data::Encoder& encoder,
                    const data::ExportedColumns& columns, const EncodedColumns& encoded);

}  // namespace neural::formats
