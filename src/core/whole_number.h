#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string_view>

namespace neural {

// The integer that all of the text spells in digits, if the type can hold it.
template <std::integral Integer>
std::optional<Integer> WholeTextAsInteger(std::string_view text) {
  Integer number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

}  // namespace neural
