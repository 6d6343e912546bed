#include "read/json/json_path.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/text.h"
#include "core/whole_number.h"
#include "read/json/json_parser.h"
#include "read/table/score_list.h"

namespace neural::io {
namespace {

using simdjson::dom::element;

// The rest of the path, if it begins with this step. A key may hold dots itself.
std::optional<std::string_view> AfterStep(std::string_view path, std::string_view step) {
  if (path.size() < step.size() || Lowercase(path.substr(0, step.size())) != Lowercase(step)) {
    return std::nullopt;
  }
  if (path.size() == step.size()) return "";
  return path[step.size()] == '.' ? std::optional(path.substr(step.size() + 1)) : std::nullopt;
}

// As JSON text: null where the path leads nowhere.
std::string JsonAtPath(element value, std::string_view path) {
  if (path.empty()) return simdjson::minify(value);
  if (value.is_object()) {
    for (const auto [key, member] : simdjson::dom::object(value)) {
      if (const auto rest = AfterStep(path, key)) return JsonAtPath(member, *rest);
    }
  }
  if (!value.is_array()) return "null";
  const std::string_view step = path.substr(0, path.find('.'));
  const std::string_view rest = path.substr(std::min(step.size() + 1, path.size()));
  if (step == "*") {
    std::vector<std::string> items;
    for (const element item : simdjson::dom::array(value)) items.push_back(JsonAtPath(item, rest));
    return fmt::format("[{}]", fmt::join(items, ","));
  }
  const std::optional<size_t> index = WholeTextAsInteger<size_t>(step);
  element item;
  return index && value.at(*index).get(item) == simdjson::SUCCESS ? JsonAtPath(item, rest) : "null";
}

// For a list that is no JSON, such as [0.7 0.3] or {'cat': 0.7}.
double ItemAtStep(const Column& nested, size_t row, std::string_view step) {
  const std::span<const double> items = nested.Items(row);
  const std::span<const int32_t> keys = nested.Keys(row);
  const auto key = std::ranges::find_if(
      keys, [&](int32_t code) { return Lowercase(nested.words()[code]) == Lowercase(step); });
  const size_t index =
      keys.empty() ? WholeTextAsInteger<size_t>(step).value_or(items.size()) : key - keys.begin();
  return index < items.size() ? items[index] : kNoNumber;
}

}  // namespace

Column ColumnAtPath(const Column& nested, std::string_view path) {
  Column found;
  JsonParser parser;
  ScoreListParser lists;
  for (size_t row = 0; row < nested.rows(); ++row) {
    const int32_t code = nested.Code(row);
    std::optional<element> value = code < 0 ? std::nullopt : parser.TryParse(nested.words()[code]);
    if (!value) {
      found.AddNumber(ItemAtStep(nested, row, path));
      continue;
    }
    const std::string text = JsonAtPath(*value, path);
    value = parser.TryParse(text);
    if (!value || value->is_array() || value->is_object()) {
      lists.AddCell(text, found);
    } else {
      AddJsonScalar(*value, lists, found);
    }
  }
  return found;
}

}  // namespace neural::io
