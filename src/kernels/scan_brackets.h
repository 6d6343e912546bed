#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace neural::kernels {

struct ScannedBrackets {
  static constexpr size_t kReadPastEnd = 64;

  size_t length = 0;  // With the closing bracket, or 0 if the text ends before it.
  int64_t lines = 0;  // Line feeds up to there, outside strings.
  bool is_too_deep = false;
};

// Finds the end of the JSON object or array that `text` begins with. It follows only brackets and
// strings. kReadPastEnd bytes after the text must be readable.
ScannedBrackets ScanBrackets(std::string_view text, size_t most_depth);

}  // namespace neural::kernels
