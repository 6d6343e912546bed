#include "formats/stored_json.h"

#include <fmt/format.h>

#include "core/text.h"

namespace neural::formats {
namespace {

// Deep nesting costs far more memory than its bytes, so it is refused before it is parsed.
bool IsNestedDeeply(std::string_view text) {
  constexpr int kDeepest = 16;
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size() && depth <= kDeepest; ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      in_string = !in_string;
    } else if (!in_string) {
      depth += static_cast<int>(text[i] == '[' || text[i] == '{');
      depth -= static_cast<int>(text[i] == ']' || text[i] == '}');
    }
  }
  return depth > kDeepest;
}

}  // namespace

std::string DumpJson(const Json& value) {
  try {
    return value.dump();
  } catch (const Json::type_error&) {
    throw Error("The name of a class, column or category is not UTF-8, so it cannot be stored.",
                "Convert the names to UTF-8.");
  }
}

void ReadJson(std::string_view text, std::string_view part,
              const std::function<void(const Json&)>& read) {
  if (IsNestedDeeply(text)) throw Damaged(fmt::format("its {} is nested too deeply", part));
  try {
    read(Json::parse(text));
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

}  // namespace neural::formats
