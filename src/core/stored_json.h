#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "core/stored_errors.h"

// JSON inside stored files, where anything unexpected means that the file is damaged.
namespace neural {

using Json = nlohmann::json;

// Throws Error for text that is not UTF-8, which would not read back as it was.
std::string DumpJson(const Json& value);

// Parses `text` and calls `read`. Bad syntax, a missing key and a wrong type all become an Error
// that names `part`.
void ReadJson(std::string_view text, std::string_view part,
              const std::function<void(const Json&)>& read);

const Json& ArrayAt(const Json& object, const char* key);

// A whole number that is not negative.
size_t AsCount(const Json& value);

template <typename T>
Json OrNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

template <typename T>
std::optional<T> OptionalAt(const Json& object, const char* key) {
  const Json& value = object.at(key);
  return value.is_null() ? std::nullopt : std::optional(value.get<T>());
}

}  // namespace neural
