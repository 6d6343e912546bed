#include "core/stored_json.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"

namespace neural {
namespace {

// Nesting and tiny values cost far more memory than their bytes, so they are counted before
// parsing.
constexpr int kDeepestStoredJson = 16;
constexpr size_t kMostStoredValues = 4'000'000;

struct JsonOutline {
  int depth = 0;
  size_t values = 0;
  size_t keys = 0;
};

JsonOutline OutlineOf(std::string_view text) {
  JsonOutline outline;
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      in_string = !in_string;
    } else if (!in_string) {
      const bool opens = text[i] == '[' || text[i] == '{';
      depth += static_cast<int>(opens) - static_cast<int>(text[i] == ']' || text[i] == '}');
      outline.depth = std::max(outline.depth, depth);
      outline.values += static_cast<size_t>(opens || text[i] == ',');
      outline.keys += static_cast<size_t>(text[i] == ':');
    }
  }
  return outline;
}

void CheckValueCount(const JsonOutline& outline, std::string_view part) {
  if (outline.values <= kMostStoredValues) return;
  throw Error(fmt::format("the file's {} has over {} values, which is the limit.", part,
                          WithCommas(kMostStoredValues)));
}

size_t CountKeys(const Json& value) {
  if (!value.is_structured()) return 0;
  size_t keys = value.is_object() ? value.size() : 0;
  for (const Json& inner : value) keys += CountKeys(inner);
  return keys;
}

}  // namespace

std::string DumpJson(const Json& value) {
  try {
    std::string text = value.dump();
    CheckValueCount(OutlineOf(text), "description");
    return text;
  } catch (const Json::type_error&) {
    throw Error("The name of a class, column or category is not UTF-8, so it cannot be stored.",
                "Convert the names to UTF-8.");
  }
}

void ReadJson(std::string_view text, std::string_view part,
              const std::function<void(const Json&)>& read) {
  const JsonOutline outline = OutlineOf(text);
  if (outline.depth > kDeepestStoredJson) {
    throw Damaged(fmt::format("its {} is nested too deeply", part));
  }
  CheckValueCount(outline, part);
  try {
    const Json parsed = Json::parse(text);
    // The format forbids it, since two readers might each believe another of the two.
    if (CountKeys(parsed) != outline.keys)
      throw Damaged(fmt::format("its {} has a key twice", part));
    read(parsed);
  } catch (const Json::exception& failure) {
    // The library's message opens with an error code in brackets, and may quote much of the text.
    const std::string_view message = failure.what();
    throw Damaged(fmt::format("its {} cannot be read ({})", part,
                              Printable(message.substr(message.find(']') + 2, 120))));
  }
}

const Json& ArrayAt(const Json& object, const char* key) {
  const Json& value = object.at(key);
  if (!value.is_array()) throw Damaged(Quoted(key) + " is not a list");
  return value;
}

size_t AsCount(const Json& value) {
  if (!value.is_number_unsigned()) throw Damaged("a size is negative or not a whole number");
  return value.get<size_t>();
}

}  // namespace neural
