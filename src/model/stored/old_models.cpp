#include "model/stored/old_models.h"

#include <utility>

#include "model/columns/gate.h"
#include "model/columns/number.h"

namespace neural::formats {
namespace {

// A column's keys showed its kind.
void ConvertColumn(Json& column) {
  const bool is_time = column.value("times", "none") != "none";
  column["kind"] = column.contains("categories") ? "category" : (is_time ? "time" : "number");
  if (!column.contains("range")) return;
  // Such a model has no gate, but its values far outside are still counted.
  const data::Interval range{data::AsFloat(ArrayAt(column, "range").at(0)),
                             data::AsFloat(ArrayAt(column, "range").at(1))};
  const auto [low, high] = data::Widened(range);
  if (range.low < range.high) column["usual"] = Json::array({Json::array({low, high})});
}

}  // namespace

Json InNewestForm(Json description) {
  if (description.contains("scorer")) return description;
  // The network's keys stood at the top.
  Json scorer = {{"kind", "network"}};
  for (const char* key : {"hidden", "activation", "blocks", "image"}) {
    if (description.contains(key)) scorer[key] = description.at(key);
  }
  description["scorer"] = std::move(scorer);

  Json& input = description.at("input");
  if (input.contains("columns")) {
    for (Json& column : input.at("columns")) ConvertColumn(column);
  } else {
    // A picture was the input itself.
    input["kind"] = "picture";
    input["name"] = "";
    input = {{"columns", Json::array({input})}};
  }
  input["gate"] = false;
  return description;
}

}  // namespace neural::formats
