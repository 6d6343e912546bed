#include "formats/model_json.h"

#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace neural::formats {
namespace {

float FloatAt(const Json& object, const char* key) {
  const auto value = object.at(key).get<double>();
  if (std::abs(value) > std::numeric_limits<float>::max()) throw Damaged("a scaling is too large");
  return static_cast<float>(value);
}

Json InputColumnJson(const data::InputColumn& column) {
  Json stored = {{"name", column.name}, {"marks_missing", column.marks_missing}};
  if (column.is_text) {
    stored["categories"] = column.categories;
  } else {
    stored["center"] = column.center;
    stored["scale"] = column.scale;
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
  }
  return column;
}

}  // namespace

Json EncoderJson(const data::Encoder& encoder) {
  if (const auto& image = encoder.image_shape()) {
    return {{"height", image->height},
            {"width", image->width},
            {"scale", encoder.pixel_scaling().scale},
            {"offset", encoder.pixel_scaling().offset}};
  }
  Json columns = Json::array();
  for (const auto& column : encoder.columns()) columns.push_back(InputColumnJson(column));
  return {{"columns", std::move(columns)}};
}

data::Encoder ReadEncoder(const Json& stored) {
  if (!stored.contains("columns")) {
    return data::Encoder({AsCount(stored.at("height")), AsCount(stored.at("width"))},
                         {FloatAt(stored, "scale"), FloatAt(stored, "offset")});
  }
  std::vector<data::InputColumn> columns;
  for (const Json& column : ArrayAt(stored, "columns")) columns.push_back(ReadInputColumn(column));
  return data::Encoder(std::move(columns));
}

Json DecisionJson(const std::optional<nn::Decision>& decision) {
  if (!decision) return nullptr;
  Json stored = {{"threshold", decision->threshold},
                 {"view", decision->positive ? "class" : "top1"},
                 {"positive", OrNull(decision->positive)},
                 {"promise", nullptr}};
  if (const auto& promise = decision->promise) {
    stored["promise"] = {{"goal", promise->goal},
                         {"target", OrNull(promise->target)},
                         {"level", OrNull(promise->level)},
                         {"guaranteed", promise->guaranteed},
                         {"rows", promise->rows}};
  }
  return stored;
}

std::optional<nn::Decision> ReadDecision(const Json& stored) {
  if (stored.is_null()) return std::nullopt;
  nn::Decision decision{.threshold = stored.at("threshold").get<double>(),
                        .positive = OptionalAt<std::string>(stored, "positive")};
  if (stored.at("view").get<std::string>() != (decision.positive ? "class" : "top1")) {
    throw Damaged("the view of its threshold does not fit its positive class");
  }
  if (const Json& promise = stored.at("promise"); !promise.is_null()) {
    decision.promise = {.goal = promise.at("goal").get<std::string>(),
                        .target = OptionalAt<double>(promise, "target"),
                        .level = OptionalAt<double>(promise, "level"),
                        .guaranteed = promise.at("guaranteed").get<bool>(),
                        .rows = static_cast<int64_t>(AsCount(promise.at("rows")))};
  }
  return decision;
}

}  // namespace neural::formats
