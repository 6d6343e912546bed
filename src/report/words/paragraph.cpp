#include "report/words/paragraph.h"

#include <algorithm>

namespace neural::report {

std::string Paragraph(std::string_view words) {
  constexpr size_t kColumns = 80;
  std::string text;
  while (!words.empty()) {
    size_t end = words.size() <= kColumns ? words.size() : words.rfind(' ', kColumns);
    if (end == std::string_view::npos) end = std::min(words.find(' '), words.size());
    text.append(words.substr(0, end)).push_back('\n');
    words.remove_prefix(std::min(end + 1, words.size()));
  }
  return text;
}

}  // namespace neural::report
