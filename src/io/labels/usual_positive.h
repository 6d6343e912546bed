#pragma once

#include <optional>
#include <span>
#include <string>

namespace neural::io {

// Whose a lone score is among classes such as 0 and 1, -1 and 1, or no and yes, of which some may
// be absent. Nothing for other classes.
std::optional<std::string> UsualPositive(std::span<const std::string> classes);

}  // namespace neural::io
