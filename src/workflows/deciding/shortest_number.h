#pragma once

#include <cstddef>

namespace neural::workflows {

inline constexpr size_t kMostNumberBytes = 32;

// Writes what std::to_chars does: the shortest text that reads as this number. Returns the end.
char* WriteShortestNumber(double number, char* out);

}  // namespace neural::workflows
