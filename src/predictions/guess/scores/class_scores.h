#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "predictions/bind/roles.h"
#include "predictions/guess/truth.h"

namespace neural::io {

// Scores that go with classes by their names or their positions.
struct ClassScores {
  Columns columns;  // Empty where there are none.
  ScoreForm form = ScoreForm::kColumns;
  // One for each score of a row. With ScoreForm::kTopEntry, all that the entries name.
  std::vector<std::string> classes;
  std::vector<std::string> keys;  // With ScoreForm::kMap, in the order of the classes.
  std::optional<std::pair<std::string, std::string>> affixes;  // See Roles::score_affixes.
  bool go_by_position = false;

  bool has_one_for_each_class() const { return form != ScoreForm::kTopEntry && classes.size() > 1; }
};

// Tries columns that name their classes, then a list in one cell, then columns by their position.
// It may find the score of just one class, such as p_spam.
Finding<ClassScores> FindClassScores(const Clues& clues, const FoundTruth& truth);

}  // namespace neural::io
