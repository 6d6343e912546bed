#include "predictions/labels/tag_list.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "core/text.h"
#include "read/table/score_list.h"

namespace neural::io {
namespace {

// Each text in quotes. In a map, only the keys of true values.
std::vector<std::string> QuotedTags(std::string_view text) {
  std::vector<std::string> tags;
  for (size_t start = 0; (start = text.find_first_of("\"'")) != std::string_view::npos;) {
    const char quote = text[start];
    text.remove_prefix(start + 1);
    std::string tag;
    TakeQuotedText(text, quote, tag);
    text = Trimmed(text.substr(std::min<size_t>(1, text.size())));
    if (text.starts_with(':')) {
      const std::string_view value = Trimmed(text.substr(1, text.find_first_of(",}") - 1));
      if (ParseBoolean(value) == false || IsMissing(value)) continue;
    }
    tags.push_back(Normalised(tag));
  }
  return tags;
}

bool IsInBrackets(std::string_view text) {
  const size_t kind =
      text.size() < 2 ? std::string_view::npos : std::string_view("[({").find(text.front());
  return kind != std::string_view::npos && text.back() == "])}"[kind];
}

}  // namespace

std::vector<std::string> TagsInText(std::string_view text, const ClassTable& known) {
  const auto are_known = [&](const std::vector<std::string>& tags) {
    return std::ranges::all_of(
        tags, [&](const std::string& tag) { return known.FindLoosely(CanonicalLabel(tag)) >= 0; });
  };
  if (known.Find(text) >= 0) return {std::string(text)};
  if (text == "set()" || IsMissing(text)) return {};
  if (IsInBrackets(text)) {
    text = Trimmed(text.substr(1, text.size() - 2));
    if (text.starts_with('"') || text.starts_with('\'') || text.starts_with("np.str_("))
      return QuotedTags(text);
  }
  std::vector<std::string> first_reading;
  for (const char separator : std::string_view("|;\t\n, ")) {
    if (text.find(separator) == std::string_view::npos) continue;
    std::vector<std::string> tags = SplitTags(text, separator);
    if (are_known(tags)) return tags;
    // A space is likelier to lie within a name than between two.
    if (first_reading.empty() && separator != ' ') first_reading = std::move(tags);
  }
  return first_reading.empty() ? SplitTags(text, '|') : first_reading;
}

bool SaysTagsAreUnknown(std::string_view text) {
  return text == "?" || (text.starts_with('#') && IsMissing(text));
}

std::vector<std::string> SplitTags(std::string_view text, char separator) {
  std::vector<std::string> tags;
  while (!text.empty()) {
    const size_t end = std::min(text.find(separator), text.size());
    const std::string_view tag = Trimmed(text.substr(0, end));
    if (!tag.empty()) tags.push_back(Normalised(tag));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return tags;
}

std::vector<std::string> TagsInCell(const Column& column, size_t row, const ClassTable& known) {
  const auto items = column.Items(row);
  const auto keys = column.Keys(row);
  if (items.empty()) return TagsInText(Trimmed(column.Text(row)), known);
  if (keys.empty() && column.Code(row) >= 0 &&
      std::ranges::any_of(items, [](double item) { return std::isnan(item); })) {
    return TagsInText(column.Text(row), known);  // Such as ["none"].
  }
  std::vector<std::string> tags;
  for (size_t i = 0; i < items.size(); ++i) {
    if (keys.empty()) tags.push_back(CanonicalLabel(items[i]));
    if (!keys.empty() && items[i] > 0) tags.push_back(column.words()[keys[i]]);
  }
  return tags;
}

}  // namespace neural::io
