#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "predictions/guess/clues.h"
#include "predictions/guess/name_patterns.h"

// Which tag each of a row's scores belongs to.
namespace neural::io {

// The scores of a row: what they are called in the file, and whose they are.
struct TagScores {
  Columns columns;
  ScoreForm form = ScoreForm::kColumns;
  std::vector<std::string> names;  // Of the columns, or a map's keys. A list has none.
  size_t count = 0;
  std::vector<std::string> tags;
  bool go_by_position = false;
};

// For tags that have only their places.
std::vector<std::string> NumbersAsTags(size_t count);

// Of these columns, as yet without their tags.
TagScores UnmatchedScores(const Clues& clues, Columns columns);

// With the tags that their names give, or else their positions.
TagScores ByOwnNames(const Clues& clues, TagScores scores);

// In the order of the given classes: by name where each has a score, else by position.
TagScores ByGivenClasses(const Clues& clues, TagScores scores);

// The likeliest way in which the scores' names hold some of `tags`.
std::optional<NamePattern> PatternOf(const Clues& clues, const TagScores& scores,
                                     const ClassTable& tags);

// Just those of the scores, with the tags that the pattern gives them.
TagScores Members(const TagScores& all, std::span<const NamePattern::Member> members);

}  // namespace neural::io
