#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "predictions/labels/class_matcher.h"

namespace neural::io {

// The answers that a language model may give.
class AllowedAnswers {
 public:
  explicit AllowedAnswers(std::vector<std::string> answers)
      : matcher_(KnownClasses(std::move(answers))) {}

  const std::vector<std::string>& names() const { return matcher_.classes(); }

  // An index into names(), or a negative number. `answer` has lost any full stop at its end.
  int32_t Find(std::string_view answer) const;

  // Whether an answer that ran out of tokens here might have gone on to be another.
  bool BeginsAnother(int32_t index) const;

 private:
  ClassMatcher matcher_;
};

}  // namespace neural::io
