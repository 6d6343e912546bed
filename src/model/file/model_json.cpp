#include "model/file/model_json.h"

#include <array>
#include <cmath>
#include <limits>
#include <string_view>
#include <utility>
#include <vector>

#include "core/enum_names.h"

namespace neural::formats {
namespace {

// In the order of data::Times.
constexpr std::array<std::string_view, 3> kTimesNames = {"none", "dates", "times_of_day"};

float AsFloat(const Json& stored) {
  const auto value = stored.get<double>();
  if (std::abs(value) > std::numeric_limits<float>::max()) throw Damaged("a scaling is too large");
  return static_cast<float>(value);
}

float FloatAt(const Json& object, const char* key) { return AsFloat(object.at(key)); }

// Only what a column has, so that a plain one looks as it does in version 1.
void AddNumberFeatures(const data::InputColumn& column, Json& stored) {
  if (std::isfinite(column.lowest)) stored["range"] = {column.lowest, column.highest};
  if (column.origin != 0) stored["origin"] = column.origin;
  if (column.times != data::Times::kNone) {
    stored["times"] = kTimesNames.at(static_cast<size_t>(column.times));
  }
  if (column.date_order != data::DateOrder::kUnknown)
    stored["date_order"] = Name(column.date_order);
  for (const auto& [step_seconds, steps, shift] : column.cycles) {
    stored["cycles"].push_back(
        {{"step_seconds", step_seconds}, {"steps", steps}, {"shift", shift}});
  }
  if (column.squashes) stored["squashes"] = true;
  if (column.knots.empty()) return;
  stored["knots"] = column.knots;
  stored["zero_knot"] = column.zero_knot;
}

void ReadNumberFeatures(const Json& stored, data::InputColumn& column) {
  if (stored.contains("range")) {
    column.lowest = AsFloat(ArrayAt(stored, "range").at(0));
    column.highest = AsFloat(ArrayAt(stored, "range").at(1));
  }
  column.origin = stored.value("origin", 0.0);
  column.times = ParseEnum<data::Times>(stored.value("times", "none"), kTimesNames, "kind of time");
  if (stored.contains("date_order")) {
    column.date_order = data::ParseDateOrder(stored.at("date_order").get<std::string>());
  }
  if (stored.contains("cycles")) {
    for (const Json& cycle : ArrayAt(stored, "cycles")) {
      column.cycles.push_back({cycle.at("step_seconds").get<double>(), AsCount(cycle.at("steps")),
                               cycle.at("shift").get<double>()});
    }
  }
  column.squashes = stored.value("squashes", false);
  if (!stored.contains("knots")) return;
  for (const Json& knot : ArrayAt(stored, "knots")) column.knots.push_back(AsFloat(knot));
  column.zero_knot = AsCount(stored.at("zero_knot"));
}

Json InputColumnJson(const data::InputColumn& column) {
  Json stored = {{"name", column.name}, {"marks_missing", column.marks_missing}};
  if (column.is_text) {
    stored["categories"] = column.categories;
  } else {
    stored["center"] = column.center;
    stored["scale"] = column.scale;
    AddNumberFeatures(column, stored);
  }
  return stored;
}

data::InputColumn ReadInputColumn(const Json& stored) {
  data::InputColumn column{.name = stored.at("name").get<std::string>(),
                           .is_text = stored.contains("categories"),
                           .marks_missing = stored.at("marks_missing").get<bool>()};
  if (column.is_text) {
    stored.at("categories").get_to(column.categories);
  } else {
    column.center = FloatAt(stored, "center");
    column.scale = FloatAt(stored, "scale");
    ReadNumberFeatures(stored, column);
  }
  return column;
}

}  // namespace

Json ImageShapeJson(data::ImageShape shape) {
  Json stored = {{"height", shape.height}, {"width", shape.width}};
  if (shape.channels != 1) stored["channels"] = shape.channels;
  return stored;
}

data::ImageShape ReadImageShape(const Json& stored) {
  return {AsCount(stored.at("height")), AsCount(stored.at("width")),
          stored.contains("channels") ? AsCount(stored.at("channels")) : 1};
}

Json EncoderJson(const data::Encoder& encoder) {
  if (const auto& image = encoder.image_shape()) {
    Json stored = ImageShapeJson(*image);
    stored["scale"] = encoder.pixel_scaling().scale;
    stored["offset"] = encoder.pixel_scaling().offset;
    return stored;
  }
  Json columns = Json::array();
  for (const auto& column : encoder.columns()) columns.push_back(InputColumnJson(column));
  Json stored = {{"columns", std::move(columns)}};
  if (const auto& form = encoder.array_form()) {
    stored["array"] = {
        {"sides", form->sides}, {"lowest", form->lowest}, {"highest", form->highest}};
  }
  return stored;
}

data::Encoder ReadEncoder(const Json& stored) {
  if (!stored.contains("columns")) {
    return data::Encoder(ReadImageShape(stored),
                         {FloatAt(stored, "scale"), FloatAt(stored, "offset")});
  }
  std::vector<data::InputColumn> columns;
  for (const Json& column : ArrayAt(stored, "columns")) columns.push_back(ReadInputColumn(column));
  data::Encoder encoder(std::move(columns));
  if (!stored.contains("array")) return encoder;
  const Json& array = stored.at("array");
  data::ArrayForm form{.lowest = FloatAt(array, "lowest"), .highest = FloatAt(array, "highest")};
  for (const Json& side : ArrayAt(array, "sides")) form.sides.push_back(AsCount(side));
  encoder.set_array_form(std::move(form));
  return encoder;
}

}  // namespace neural::formats
