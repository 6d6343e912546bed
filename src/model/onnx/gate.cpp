#include "model/onnx/gate.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "model/columns/array_form.h"
#include "model/columns/number.h"

namespace neural::formats {
namespace {

// Each of the functions here gives bool [rows][some], of which any makes its row unusual.

std::string NumbersOutside(OnnxGraph& graph, const data::ExportedColumns& columns,
                           const EncodedColumns& encoded) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  size_t most_intervals = 1;
  std::vector<int64_t> takes_gaps;
  for (const auto& column : columns.numbers) {
    const data::NumberFeatures& features = *column.features;
    most_intervals = std::max(most_intervals, features.usual.size());
    takes_gaps.push_back(features.marks_missing || features.usual.empty() ? 1 : 0);
  }
  std::string usual = graph.AddNode(
      "And", {encoded.missing, CastTo(graph, ListConstant(graph, takes_gaps), OnnxGraph::kBool)});
  for (size_t i = 0; i < most_intervals; ++i) {
    std::vector<float> lows;
    std::vector<float> highs;
    for (const auto& column : columns.numbers) {
      const std::vector<data::Interval>& all = column.features->usual;
      lows.push_back(all.empty() ? -kLargest : all[i % all.size()].low);
      highs.push_back(all.empty() ? kLargest : all[i % all.size()].high);
    }
    // Runtimes differ in how they compare NaN, so gaps are taken out by name.
    const std::string outside = graph.AddNode(
        "Or", {graph.AddNode("Less", {encoded.numbers, ListConstant(graph, lows)}),
               graph.AddNode("Greater", {encoded.numbers, ListConstant(graph, highs)})});
    const std::string inside =
        graph.AddNode("Not", {graph.AddNode("Or", {outside, encoded.missing})});
    usual = graph.AddNode("Or", {usual, inside});
  }
  return graph.AddNode("Not", {usual});
}

std::string IsBlankPicture(OnnxGraph& graph, const std::string& pixels, size_t values,
                           data::BlankTest test) {
  const auto channels = static_cast<int64_t>(test.channels);
  const std::vector<int64_t> shape = {-1, static_cast<int64_t>(values) / channels, channels};
  const std::string picture = graph.AddNode("Reshape", {pixels, ListConstant(graph, shape)});
  const OnnxGraph::Attributes over_pixels = {{"axes", std::vector<int64_t>{1}},
                                             {"keepdims", int64_t{0}}};
  const std::string spans =
      graph.AddNode("Sub", {graph.AddNode("ReduceMax", {picture}, over_pixels),
                            graph.AddNode("ReduceMin", {picture}, over_pixels)});
  const std::string widest =
      graph.AddNode("ReduceMax", {spans}, {{"axes", std::vector<int64_t>{1}}});
  return graph.AddNode("LessOrEqual", {widest, graph.AddScalar(test.tolerance)});
}

}  // namespace

std::string AddGate(OnnxGraph& graph, const data::Encoder& encoder,
                    const data::ExportedColumns& columns, const EncodedColumns& encoded) {
  std::vector<std::string> signs;
  if (!columns.numbers.empty()) signs.push_back(NumbersOutside(graph, columns, encoded));
  for (size_t i = 0; i < columns.categories.size(); ++i) {
    const auto& column = columns.categories[i];
    if (encoded.places[i].empty()) continue;
    // A gap that has a feature has no such place.
    std::vector<int64_t> unusual = {kPlaceOfGap};
    if (column.new_is_unusual) unusual.push_back(kPlaceOfOther);
    signs.push_back(graph.AddNode("Equal", {encoded.places[i], ListConstant(graph, unusual)}));
  }
  if (const auto& picture = columns.picture) {
    // No picture passes a test with a tolerance below 0.
    data::BlankTest test{picture->shape.channels};
    if (!picture->blank_is_unusual) test.tolerance = -1;
    signs.push_back(IsBlankPicture(graph, encoded.numbers, encoder.inputs(), test));
  } else if (const auto& form = encoder.array_form(); form && form->blank_is_unusual) {
    signs.push_back(IsBlankPicture(graph, encoded.numbers, encoder.inputs(), BlankTestOf(*form)));
  }
  for (std::string& sign : signs) sign = CastTo(graph, sign, OnnxGraph::kFloat);
  const std::string any =
      graph.AddNode("ReduceMax", {SideBySide(graph, signs)},
                    {{"axes", std::vector<int64_t>{1}}, {"keepdims", int64_t{0}}});
  return CastTo(graph, any, OnnxGraph::kBool);
}

}  // namespace neural::formats
