#include "model/onnx/columns.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <string_view>

#include "core/missing.h"
#include "data/boolean_words.h"
#include "data/column_features.h"
#include "kernels/ramps.h"

namespace neural::formats {
namespace {

using Columns = std::vector<const data::InputColumn*>;

Columns ColumnsOfKind(const data::Encoder& encoder, bool is_text) {
  Columns chosen;
  for (const data::InputColumn& column : encoder.columns()) {
    if (column.is_text == is_text) chosen.push_back(&column);
  }
  return chosen;
}

template <typename T>
std::string ListConstant(OnnxGraph& graph, const std::vector<T>& values) {
  return graph.AddConstant(values, {std::ssize(values)});
}

template <typename T>
std::vector<T> FieldOfEach(const Columns& columns, T data::InputColumn::* field) {
  std::vector<T> values;
  for (const data::InputColumn* column : columns) values.push_back(column->*field);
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
    const auto origins = ListConstant(graph, FieldOfEach(columns, &data::InputColumn::origin));
    values = CastTo(graph, graph.AddNode("Sub", {values, origins}), OnnxGraph::kFloat);
  }
  return {values, graph.AddNode("IsNaN", {values})};
}

std::string ClipTo(OnnxGraph& graph, const std::string& value, float low, float high) {
  return graph.AddNode("Clip", {value, graph.AddScalar(low), graph.AddScalar(high)});
}

std::string SquashWhereAsked(OnnxGraph& graph, const Columns& columns, const std::string& scaled) {
  if (std::ranges::none_of(columns, &data::InputColumn::squashes)) return scaled;
  const std::string z = ClipTo(graph, scaled, -data::kLargestSquashed, data::kLargestSquashed);
  const std::string bent = graph.AddNode("Div", {z, graph.AddScalar(data::kSquashKnee)});
  const std::string square = graph.AddNode("Mul", {bent, bent});
  const std::string root =
      graph.AddNode("Sqrt", {graph.AddNode("Add", {square, graph.AddScalar(1.0F)})});
  const std::string gained = graph.AddNode("Mul", {z, graph.AddScalar(data::kSquashGain)});
  std::vector<int64_t> asked;
  for (const data::InputColumn* column : columns) asked.push_back(column->squashes ? 1 : 0);
  const std::string flags = CastTo(graph, ListConstant(graph, asked), OnnxGraph::kBool);
  return graph.AddNode("Where", {flags, graph.AddNode("Div", {gained, root}), scaled});
}

void EncodeNumberColumns(OnnxGraph& graph, const Columns& columns, const NumberInput& input,
                         std::vector<std::string>& parts) {
  const auto centers = ListConstant(graph, FieldOfEach(columns, &data::InputColumn::center));
  const std::string centred = graph.AddNode("Sub", {input.values, centers});
  const auto scales = ListConstant(graph, FieldOfEach(columns, &data::InputColumn::scale));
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
    const data::InputColumn& column = *columns[index];
    for (size_t ramp = 0; ramp < data::RampsOf(column); ++ramp) {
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

// Each text becomes the place of its feature, or -1, which is then compared with every place.
void EncodeTextColumns(OnnxGraph& graph, const Columns& columns, std::vector<std::string>& parts) {
  const std::vector<std::string> missing_texts = AllMissingTexts();
  const std::string texts = graph.AddInput("texts", OnnxGraph::kString, {std::ssize(columns)});
  for (int64_t index = 0; index < std::ssize(columns); ++index) {
    const data::InputColumn& column = *columns[index];
    std::vector<int64_t> places(column.categories.size() + (column.marks_missing ? 1 : 0));
    if (places.empty()) continue;
    std::iota(places.begin(), places.end(), 0);
    std::vector<std::string> keys = column.categories;
    std::vector<int64_t> values(places.begin(), places.begin() + std::ssize(keys));
    for (const std::string_view spelling : std::views::join(data::kBooleanWords)) {
      const float category = column.ValueOf(spelling);
      if (category < 0 || std::ranges::binary_search(column.categories, spelling)) continue;
      keys.emplace_back(spelling);
      values.push_back(places[static_cast<size_t>(category)]);
    }
    for (const std::string& missing : missing_texts) {
      if (!column.marks_missing || column.ValueOf(missing) >= 0) continue;
      keys.emplace_back(missing);
      values.push_back(places.back());
    }
    const std::string place = graph.AddNode(
        "LabelEncoder", {PickColumns(graph, texts, {index})},
        {{"keys_strings", keys}, {"values_int64s", values}, {"default_int64", int64_t{-1}}});
    const std::string is_set = graph.AddNode("Equal", {place, ListConstant(graph, places)});
    parts.push_back(CastTo(graph, is_set, OnnxGraph::kFloat));
  }
}

}  // namespace

std::string EncodeColumns(OnnxGraph& graph, const data::Encoder& encoder) {
  const Columns numbers = ColumnsOfKind(encoder, false);
  const Columns texts = ColumnsOfKind(encoder, true);
  std::vector<std::string> parts;
  NumberInput input;
  if (!numbers.empty()) {
    input = AddNumberInput(graph, numbers, TakesDoubles(encoder));
    EncodeNumberColumns(graph, numbers, input, parts);
  }
  if (!texts.empty()) EncodeTextColumns(graph, texts, parts);
  EncodeCycles(graph, numbers, input, parts);
  EncodeRamps(graph, numbers, input, parts);
  return parts.size() == 1 ? parts.front() : graph.AddNode("Concat", parts, {{"axis", int64_t{1}}});
}

bool TakesDoubles(const data::Encoder& encoder) {
  return std::ranges::any_of(encoder.columns(), [](const data::InputColumn& column) {
    return column.origin != 0 || column.times == data::Times::kDates;
  });
}

std::string CastTo(OnnxGraph& graph, const std::string& value, OnnxGraph::Type type) {
  return graph.AddNode("Cast", {value}, {{"to", int64_t{type}}});
}

std::string PickColumns(OnnxGraph& graph, const std::string& matrix,
                        const std::vector<int64_t>& columns) {
  return graph.AddNode("Gather", {matrix, ListConstant(graph, columns)}, {{"axis", int64_t{1}}});
}

}  // namespace neural::formats
