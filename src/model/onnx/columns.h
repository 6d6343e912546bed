#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/columns/exported.h"
#include "model/onnx/graph.h"

namespace neural::formats {

// The place of a text that sets no feature of its column.
inline constexpr int64_t kPlaceOfOther = -1;
inline constexpr int64_t kPlaceOfGap = -2;

// The names of some values in the graph.
struct EncodedColumns {
  std::string features;  // Those that Encoder gives.
  std::string numbers;   // The raw values of the numeric columns, or the pixels.
  std::string missing;   // Which of those numbers are NaN.
  // For each column of categories, [rows][1] with the place of the feature that its text sets.
  // Empty for a column with no feature.
  std::vector<std::string> places;
};

// Adds the inputs "numbers" and "texts", as far as there are such columns.
EncodedColumns EncodeColumns(OnnxGraph& graph, const data::ExportedColumns& columns);

template <typename T>
std::string ListConstant(OnnxGraph& graph, const std::vector<T>& values) {
  return graph.AddConstant(values, {std::ssize(values)});
}

std::string SideBySide(OnnxGraph& graph, const std::vector<std::string>& matrices);
std::string CastTo(OnnxGraph& graph, const std::string& value, OnnxGraph::Type type);
std::string PickColumns(OnnxGraph& graph, const std::string& matrix,
                        const std::vector<int64_t>& columns);

}  // namespace neural::formats
