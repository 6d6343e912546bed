#include "predictions/labels/allowed_answers.h"

#include <algorithm>

#include "core/text.h"

namespace neural::io {

int32_t AllowedAnswers::Find(std::string_view answer) const {
  if (answer.empty()) return ClassMatcher::kMissing;
  int32_t index = ClassMatcher::kUnknown;
  for (const char* ending : {"", ".", "!"}) {
    if (index < 0) index = matcher_.Find(std::string(answer) + ending);
  }
  return index;
}

bool AllowedAnswers::BeginsAnother(int32_t index) const {
  const std::string start = Lowercase(names()[index]);
  return std::ranges::any_of(names(), [&](const std::string& other) {
    return other.size() > start.size() && Lowercase(other).starts_with(start);
  });
}

}  // namespace neural::io
