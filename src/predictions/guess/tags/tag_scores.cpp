#include "predictions/guess/tags/tag_scores.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "read/bytes/input_limits.h"

namespace neural::io {
namespace {

TagScores ByPosition(TagScores scores, std::vector<std::string> tags) {
  scores.tags = std::move(tags);
  scores.go_by_position = true;
  return scores;
}

}  // namespace

std::vector<std::string> NumbersAsTags(size_t count) {
  std::vector<std::string> tags;
  tags.reserve(count);
  for (size_t i = 0; i < count; ++i) tags.push_back(std::to_string(i));
  return tags;
}

TagScores UnmatchedScores(const Clues& clues, Columns columns) {
  TagScores scores = {std::move(columns)};
  const ColumnFacts& first = *scores.columns.front();
  if (first.is_list()) scores.form = first.keyed ? ScoreForm::kMap : ScoreForm::kList;
  if (scores.form == ScoreForm::kColumns) scores.names = NamesOf(scores.columns);
  if (scores.form == ScoreForm::kMap) {
    scores.names = clues.sample.Keys(first);
    std::ranges::sort(scores.names, NaturalLess);
  }
  scores.count =
      scores.form == ScoreForm::kList ? clues.sample.UsualListLength(first) : scores.names.size();
  if (scores.count > kMostClasses) FailTooManyClasses(clues.source());
  return scores;
}

TagScores ByOwnNames(const Clues& clues, TagScores scores) {
  if (scores.form == ScoreForm::kList || (scores.form == ScoreForm::kColumns && !clues.has_names)) {
    return ByPosition(scores, NumbersAsTags(scores.count));
  }
  if (scores.form == ScoreForm::kColumns && clues.scores.empty()) {
    Prefer(scores.columns,
           [](const ColumnFacts& column) { return column.hints.score || column.hints.prediction; });
    scores.names = NamesOf(scores.columns);
  }
  scores.tags = scores.form == ScoreForm::kMap ? AsClassNames(scores.names)
                                               : WithoutCommonAffixes(scores.names);
  return scores;
}

TagScores Members(const TagScores& all, std::span<const NamePattern::Member> members) {
  TagScores scores = {all.form == ScoreForm::kMap ? all.columns : Columns(), all.form};
  for (const NamePattern::Member& member : members) {
    if (all.form == ScoreForm::kColumns) scores.columns.push_back(all.columns[member.position]);
    scores.names.push_back(all.names[member.position]);
    scores.tags.push_back(member.class_name);
  }
  return scores;
}

std::optional<NamePattern> PatternOf(const Clues& clues, const TagScores& scores,
                                     const ClassTable& tags) {
  if (!clues.has_names && scores.form != ScoreForm::kMap) return std::nullopt;
  std::vector<NamePattern> patterns = FindNamePatterns(scores.names, tags);
  if (patterns.empty()) return std::nullopt;
  return std::move(patterns.front());
}

TagScores ByGivenClasses(const Clues& clues, TagScores scores) {
  const ClassTable given(clues.given_classes);
  std::optional<NamePattern> pattern = PatternOf(clues, scores, given);
  if (pattern && pattern->labels == given.size()) {
    std::erase_if(pattern->members, [](const auto& member) { return !member.is_label; });
    std::ranges::sort(pattern->members, {},
                      [&](const auto& member) { return given.Find(member.class_name); });
    return Members(scores, pattern->members);
  }
  scores = ByOwnNames(clues, std::move(scores));
  if (scores.tags.size() == given.size()) return ByPosition(std::move(scores), given.names());
  clues.Stop(fmt::format("the scores are of the tags {}, where {} are expected",
                         ListOfNames(scores.tags), ListOfNames(given.names())),
             "--classes needs a tag for each score.", "classes");
}

}  // namespace neural::io
