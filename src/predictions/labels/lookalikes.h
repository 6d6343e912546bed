#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace neural::io {

// A warning if two classes or slices may be one that was typed in two ways, such as "Oak" and
// "oak".
std::optional<std::string> LookalikeWarning(std::span<const std::string> names,
                                            std::string_view what = "classes");

}  // namespace neural::io
