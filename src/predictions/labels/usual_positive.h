#pragma once

#include <optional>
#include <span>
#include <string>

namespace neural::io {

// The class that a lone score usually belongs to: 1 of 0 and 1 or of -1 and 1, yes of no and yes.
// One of the pair may be absent. Nothing for other classes.
std::optional<std::string> UsualPositive(std::span<const std::string> classes);

}  // namespace neural::io
