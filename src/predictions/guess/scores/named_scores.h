#pragma once

#include <optional>

#include "predictions/guess/name_patterns.h"
#include "predictions/guess/truth.h"

namespace neural::io {

// Columns whose names hold classes, such as p_cat and p_dog.
struct NamedScores {
  Columns columns;  // One for each member of the pattern.
  NamePattern pattern;
};

// The best such set among the flagged scores, or else among the free columns of numbers.
Finding<std::optional<NamedScores>> FindNamedScores(const Clues& clues, const FoundTruth& truth);

}  // namespace neural::io
