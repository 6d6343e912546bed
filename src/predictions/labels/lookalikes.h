#pragma once

#include <optional>
#include <span>
#include <string>

namespace neural::io {

// A warning if two classes may be one that was typed in two ways, such as "Oak" and "oak".
std::optional<std::string> LookalikeWarning(std::span<const std::string> classes);

}  // namespace neural::io
