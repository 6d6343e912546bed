#include "model/onnx/columns.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/ramps.h"
#include "model/columns/number.h"

namespace neural::formats {
namespace {

using Columns = std::vector<const data::NumberFeatures*>;

template <typename T>
std::vector<T> FieldOfEach(const Columns& columns, T data::NumberFeatures::* field) {
  std::vector<T> values;
  for (const data::NumberFeatures* column : columns) values.push_back(column->*field);
  return values;
}

// Values of [rows][numeric columns].
struct NumberInput {
  std::string values;  // Less their origins, in float32.
  std::string missing;
};

NumberInput AddNumberInput(OnnxGraph& graph, const Columns& columns, bool doubles) {
  std::string values = graph.AddInput("numbers", doubles ? OnnxGraph::kDouble : OnnxGraph::kFloat,
                                      {std::ssize(columns)});
  if (doubles) {
    const auto origins = ListConstant(graph, FieldOfEach(columns, &data::NumberFeatures::origin));
    values = CastTo(graph, graph.AddNode("Sub", {values, origins}), OnnxGraph::kFloat);
  }
  return {values, graph.AddNode("IsNaN", {values})};
}

std::string ClipTo(OnnxGraph& graph, const std::string& value, float low, float high) {
  return graph.AddNode("Clip", {value, graph.AddScalar(low), graph.AddScalar(high)});
}

std::string SquashWhereAsked(OnnxGraph& graph, const Columns& columns, const std::string& scaled) {
  if (std::ranges::none_of(columns, &data::NumberFeatures::squashes)) return scaled;
  const std::string z = ClipTo(graph, scaled, -data::kLargestSquashed, data::kLargestSquashed);
  const std::string bent = graph.AddNode("Div", {z, graph.AddScalar(data::kSquashKnee)});
  const std::string square = graph.AddNode("Mul", {bent, bent});
  const std::string root =
      graph.AddNode("Sqrt", {graph.AddNode("Add", {square, graph.AddScalar(1.0F)})});
  const std::string gained = graph.AddNode("Mul", {z, graph.AddScalar(data::kSquashGain)});
  std::vector<int64_t> asked;
  for (const data::NumberFeatures* column : columns) asked.push_back(column->squashes ? 1 : 0);
  const std::string flags = CastTo(graph, ListConstant(graph, asked), OnnxGraph::kBool);
  return graph.AddNode("Where", {flags, graph.AddNode("Div", {gained, root}), scaled});
}

void EncodeNumberColumns(OnnxGraph& graph, const Columns& columns, const NumberInput& input,
                         std::vector<std::string>& parts) {
  const auto centers = ListConstant(graph, FieldOfEach(columns, &data::NumberFeatures::center));
  const std::string centred = graph.AddNode("Sub", {input.values, centers});
  const auto scales = ListConstant(graph, FieldOfEach(columns, &data::NumberFeatures::scale));
  const std::string scaled =
      SquashWhereAsked(graph, columns, graph.AddNode("Mul", {centred, scales}));
  parts.push_back(graph.AddNode("Where", {input.missing, graph.AddScalar(0.0F), scaled}));
  std::vector<int64_t> marked;
  for (int64_t index = 0; index < std::ssize(columns); ++index) {
    if (columns[index]->marks_missing) marked.push_back(index);
  }
  if (!marked.empty()) {
    parts.push_back(CastTo(graph, PickColumns(graph, input.missing, marked), OnnxGraph::kFloat));
  }
}

// Not every runtime has Floor for float64. A cast rounds towards 0, so 1 comes off where it rose.
std::string FloorOfDoubles(OnnxGraph& graph, const std::string& value) {
  const std::string whole = CastTo(graph, value, OnnxGraph::kInt64);
  const std::string rose =
      graph.AddNode("Greater", {CastTo(graph, whole, OnnxGraph::kDouble), value});
  return graph.AddNode("Sub", {whole, CastTo(graph, rose, OnnxGraph::kInt64)});
}

void EncodeCycles(OnnxGraph& graph, const Columns& columns, const NumberInput& input,
                  std::vector<std::string>& parts) {
  for (int64_t index = 0; index < std::ssize(columns); ++index) {
    for (const data::Cycle& cycle : columns[index]->cycles) {
      const std::string missing = PickColumns(graph, input.missing, {index});
      const std::string zero = graph.AddScalar(0.0F);
      std::string time =
          graph.AddNode("Where", {missing, zero, PickColumns(graph, input.values, {index})});
      time = CastTo(graph, time, OnnxGraph::kDouble);
      for (const double term : {columns[index]->origin, cycle.shift}) {
        time = graph.AddNode("Add", {time, graph.AddScalar(term)});
      }
      const std::string steps_passed =
          FloorOfDoubles(graph, graph.AddNode("Div", {time, graph.AddScalar(cycle.step_seconds)}));
      std::vector<int64_t> steps(cycle.steps);
      std::iota(steps.begin(), steps.end(), 0);
      const std::string step = graph.AddNode(
          "Mod", {steps_passed, ListConstant(graph, std::vector<int64_t>{std::ssize(steps)})});
      const std::string is_set = graph.AddNode("Equal", {step, ListConstant(graph, steps)});
      parts.push_back(
          graph.AddNode("Where", {missing, zero, CastTo(graph, is_set, OnnxGraph::kFloat)}));
    }
  }
}

void EncodeRamps(OnnxGraph& graph, const Columns& columns, const NumberInput& input,
                 std::vector<std::string>& parts) {
  std::vector<int64_t> sources;
  std::vector<float> starts;
  std::vector<float> lengths;
  std::vector<float> below_zero;
  for (int64_t index = 0; index < std::ssize(columns); ++index) {
    const data::NumberFeatures& column = *columns[index];
    for (size_t ramp = 0; ramp < column.ramps(); ++ramp) {
      sources.push_back(index);
      starts.push_back(column.knots[ramp]);
      lengths.push_back(column.knots[ramp + 1] - column.knots[ramp]);
      below_zero.push_back(ramp < column.zero_knot ? 1 : 0);
    }
  }
  if (sources.empty()) return;
  std::string ramps = PickColumns(graph, input.values, sources);
  ramps = graph.AddNode("Sub", {ramps, ListConstant(graph, starts)});
  ramps = ClipTo(graph, graph.AddNode("Div", {ramps, ListConstant(graph, lengths)}), 0, 1);
  ramps = graph.AddNode("Sub", {ramps, ListConstant(graph, below_zero)});
  ramps = graph.AddNode("Mul", {ramps, graph.AddScalar(kernels::kRampHeight)});
  parts.push_back(graph.AddNode(
      "Where", {PickColumns(graph, input.missing, sources), graph.AddScalar(0.0F), ramps}));
}

// Each text becomes the place of its feature, which is then compared with every place.
std::vector<std::string> EncodeTextColumns(OnnxGraph& graph, const data::ExportedColumns& all,
                                           std::vector<std::string>& parts) {
  const std::string texts =
      graph.AddInput("texts", OnnxGraph::kString, {std::ssize(all.categories)});
  std::vector<std::string> found(all.categories.size());
  for (int64_t index = 0; index < std::ssize(all.categories); ++index) {
    const data::ExportedColumns::Category& column = all.categories[index];
    std::vector<int64_t> places(column.count + (column.marks_missing ? 1 : 0));
    if (places.empty()) continue;
    std::iota(places.begin(), places.end(), 0);
    const int64_t place_of_gap = column.marks_missing ? places.back() : kPlaceOfGap;
    std::vector<std::string> keys;
    std::vector<int64_t> values;
    for (const auto& [text, value] : column.values) {
      keys.push_back(text);
      values.push_back(std::isnan(value) ? place_of_gap : static_cast<int64_t>(value));
    }
    found[index] = graph.AddNode(
        "LabelEncoder", {PickColumns(graph, texts, {index})},
        {{"keys_strings", keys}, {"values_int64s", values}, {"default_int64", kPlaceOfOther}});
    const std::string is_set = graph.AddNode("Equal", {found[index], ListConstant(graph, places)});
    parts.push_back(CastTo(graph, is_set, OnnxGraph::kFloat));
  }
  return found;
}

EncodedColumns EncodePicture(OnnxGraph& graph, const data::ExportedColumns::Picture& picture) {
  const auto [scale, offset] = picture.scaling;
  const std::string pixels =
      graph.AddInput("numbers", OnnxGraph::kFloat, {static_cast<int64_t>(picture.shape.values())});
  const std::string scaled = graph.AddNode("Mul", {pixels, graph.AddScalar(scale)});
  return {offset == 0 ? scaled : graph.AddNode("Add", {scaled, graph.AddScalar(offset)}), pixels};
}

}  // namespace

EncodedColumns EncodeColumns(OnnxGraph& graph, const data::ExportedColumns& columns) {
  if (columns.picture) return EncodePicture(graph, *columns.picture);
  Columns numbers;
  for (const auto& column : columns.numbers) numbers.push_back(column.features);
  std::vector<std::string> parts;  // In the order of data::Block.
  NumberInput input;
  if (!numbers.empty()) {
    const bool doubles =
        std::ranges::any_of(columns.numbers, &data::ExportedColumns::Number::needs_double);
    input = AddNumberInput(graph, numbers, doubles);
    EncodeNumberColumns(graph, numbers, input, parts);
  }
  std::vector<std::string> places;
  if (!columns.categories.empty()) places = EncodeTextColumns(graph, columns, parts);
  EncodeCycles(graph, numbers, input, parts);
  EncodeRamps(graph, numbers, input, parts);
  return {SideBySide(graph, parts), input.values, input.missing, places};
}

std::string SideBySide(OnnxGraph& graph, const std::vector<std::string>& matrices) {
  return matrices.size() == 1 ? matrices.front()
                              : graph.AddNode("Concat", matrices, {{"axis", int64_t{1}}});
}

std::string CastTo(OnnxGraph& graph, const std::string& value, OnnxGraph::Type type) {
  return graph.AddNode("Cast", {value}, {{"to", int64_t{type}}});
}

std::string PickColumns(OnnxGraph& graph, const std::string& matrix,
                        const std::vector<int64_t>& columns) {
  return graph.AddNode("Gather", {matrix, ListConstant(graph, columns)}, {{"axis", int64_t{1}}});
}

}  // namespace neural::formats
