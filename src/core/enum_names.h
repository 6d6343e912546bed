#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <string_view>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural {

// The enumerator whose position `name` has in `names`. `kind` is for the error.
template <typename Enum>
Enum ParseEnum(std::string_view name, std::span<const std::string_view> names, const char* kind) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw Error(fmt::format("There is no {} named {}.", kind, Quoted(name)),
                fmt::format("Choose one of {}.", fmt::join(names, ", ")));
  }
  return static_cast<Enum>(found - names.begin());
}

}  // namespace neural
