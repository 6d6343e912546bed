#include "predictions/guess/tags/tag_roles.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/text.h"
#include "read/bytes/input_limits.h"
#include "predictions/guess/name_patterns.h"
#include "predictions/guess/tags/tag_columns.h"

namespace neural::io {
namespace {

using TruthForm = TagCells::Form;

// The scores of a row: what they are called in the file, and whose they are.
struct TagScores {
  Columns columns;
  ScoreForm form = ScoreForm::kColumns;
  std::vector<std::string> names;  // Of the columns, or a map's keys. A list has none.
  size_t count = 0;
  std::vector<std::string> tags;
  bool go_by_position = false;
};

struct TagFinding {
  TagScores scores;
  TruthForm form = TruthForm::kNone;
  Columns truth;
};

TagScores UnmatchedScores(const Clues& clues) {
  TagScores scores = {FindTagScores(clues)};
  if (scores.columns.empty()) {
    clues.Stop("no columns hold a score for each tag", "Name them with --scores.");
  }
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

std::vector<std::string> NumbersAsTags(size_t count) {
  std::vector<std::string> tags;
  tags.reserve(count);
  for (size_t i = 0; i < count; ++i) tags.push_back(std::to_string(i));
  return tags;
}

TagScores ByPosition(TagScores scores, std::vector<std::string> tags) {
  scores.tags = std::move(tags);
  scores.go_by_position = true;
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

// The likeliest way in which the scores' names hold some of `tags`.
std::optional<NamePattern> PatternOf(const Clues& clues, const TagScores& scores,
                                     const ClassTable& tags) {
  if (!clues.has_names && scores.form != ScoreForm::kMap) return std::nullopt;
  std::vector<NamePattern> patterns = FindNamePatterns(scores.names, tags);
  if (patterns.empty()) return std::nullopt;
  return std::move(patterns.front());
}

// In the order of the given classes: by name where each has a score, else by position.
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
  if (scores.tags.size() == given.size())
    return ByPosition(std::move(scores), given.names());
  clues.Stop(fmt::format("the scores are of the tags {}, where {} are expected",
                         ListOfNames(scores.tags), ListOfNames(given.names())),
             "--classes needs a tag for each score.");
}

// Nothing where the column's tags have nothing to do with the scores.
std::optional<TagFinding> WithList(const Clues& clues, std::span<const Chunk> chunks,
                                   const TagScores& scores, const ColumnFacts& list) {
  const TagScores own =
      clues.given_classes.empty() ? ByOwnNames(clues, scores) : ByGivenClasses(clues, scores);
  if (HoldsFlags(chunks, list, own.tags.size())) return TagFinding{own, TruthForm::kFlags, {&list}};
  const ClassTable listed = TagsListedIn(chunks, list);
  const auto pattern =
      clues.given_classes.empty() ? PatternOf(clues, scores, listed) : std::nullopt;
  if (!pattern) {
    const ClassTable tags(own.tags);
    const auto has_score = [&](const std::string& tag) {
      return tags.FindLoosely(tag) >= 0 ||
             (!clues.given_classes.empty() && LabelAsIndex(tag, tags.size()) >= 0);
    };
    if (listed.size() > 0 && std::ranges::none_of(listed.names(), has_score)) return std::nullopt;
    return TagFinding{own, TruthForm::kNames, {&list}};
  }
  for (const NamePattern::Member& member : pattern->members) {
    if (member.is_label || !pattern->is_bare() || !clues.scores.empty() ||
        scores.form == ScoreForm::kMap ||
        (clues.are_probabilities() && !scores.columns[member.position]->in_unit_range())) {
      continue;
    }
    clues.Stop(fmt::format("column {} may be a tag's score, but no row has that tag",
                           Quoted(scores.names[member.position])),
               "Name the columns of the tags with --scores.");
  }
  std::vector<NamePattern::Member> members = pattern->members;
  if (pattern->is_bare() && clues.scores.empty() && scores.form == ScoreForm::kColumns) {
    std::erase_if(members, [](const auto& member) { return !member.is_label; });
  }
  return TagFinding{Members(scores, members), TruthForm::kNames, {&list}};
}

// Pairs scores with the indicators that these `names` stand for.
std::optional<TagFinding> PairByName(const Clues& clues, const TagScores& scores,
                                     const Columns& indicators,
                                     const std::vector<std::string>& names) {
  const ClassTable tags(names);
  const std::optional<NamePattern> pattern = PatternOf(clues, scores, tags);
  if (!pattern || tags.size() < names.size()) return std::nullopt;
  std::vector<NamePattern::Member> members = pattern->members;
  const auto stray = std::ranges::find(members, false, &NamePattern::Member::is_label);
  if (stray != members.end() && (!pattern->is_bare() || !clues.scores.empty())) {
    clues.Stop(
        fmt::format("{} looks like a tag's score, but no column of 0 and 1 holds that tag's truth",
                    Quoted(scores.names[stray->position])),
        "Add that column, or choose the tags to measure with --scores.");
  }
  std::erase_if(members, [](const auto& member) { return !member.is_label; });
  TagFinding found = {Members(scores, members), TruthForm::kColumns};
  for (const std::string& tag : found.scores.tags)
    found.truth.push_back(indicators[tags.Find(tag)]);
  return found;
}

std::optional<TagFinding> WithIndicators(const Clues& clues, const TagScores& scores,
                                         const Columns& indicators) {
  if (indicators.empty()) return std::nullopt;
  Columns named = indicators;
  Prefer(named,
         [](const ColumnFacts& column) { return column.hints.truth || column.hints.maybe_truth; });
  const std::vector<std::string> short_names = WithoutCommonAffixes(NamesOf(named));
  const std::vector<std::string> names = AsClassNames(NamesOf(indicators));
  const auto pairs = [&](const std::vector<std::string>& tags) {
    const std::optional<NamePattern> pattern = PatternOf(clues, scores, ClassTable(tags));
    return pattern ? pattern->labels : 0;
  };
  const bool by_short_names = pairs(short_names) > pairs(names);
  std::optional<TagFinding> found = by_short_names ? PairByName(clues, scores, named, short_names)
                                                   : PairByName(clues, scores, indicators, names);
  if (found && by_short_names && short_names != NamesOf(named) && clues.scores.empty() &&
      found->truth.size() < named.size()) {
    std::erase_if(named, [&](const ColumnFacts* column) {
      return std::ranges::count(found->truth, column) > 0;
    });
    clues.Stop(fmt::format("there is no score for the tag of {}", clues.Describe(named)),
               "Add its score, or choose the tags to measure with --scores.");
  }
  if (found) {
    // Tags that are only numbered may be given names.
    if (clues.given_classes.size() == found->truth.size() && !AreAllWords(found->scores.tags))
      found->scores.tags = clues.given_classes;
    return found;
  }
  TagScores own =
      clues.given_classes.empty() ? ByOwnNames(clues, scores) : ByGivenClasses(clues, scores);
  const bool order_is_meant =
      own.go_by_position || !AreAllWords(own.tags) || !clues.listed_labels.empty();
  if (own.tags.size() != named.size() || !order_is_meant) return std::nullopt;
  const bool truth_names_tags = named.front()->ref.TableIn(clues.sample.first()).has_names;
  if (clues.given_classes.empty() && truth_names_tags) own.tags = short_names;
  own.go_by_position = true;
  return TagFinding{std::move(own), TruthForm::kColumns, named};
}

std::optional<TagFinding> FindTagTruth(const Clues& clues, std::span<const Chunk> chunks,
                                       const TagScores& scores) {
  if (!clues.listed_labels.empty()) return WithIndicators(clues, scores, clues.listed_labels);
  const Columns indicators = FindIndicators(clues, chunks, scores.columns);
  if (clues.label != nullptr) return WithList(clues, chunks, scores, *clues.label);
  if (auto found = WithIndicators(clues, scores, indicators)) return found;
  Columns others = indicators;
  others.insert(others.end(), scores.columns.begin(), scores.columns.end());
  for (const bool named : {true, false}) {
    std::optional<TagFinding> found;
    for (const ColumnFacts* list : FindTagLists(clues, others, named)) {
      // Running text holds the names of tags too.
      if (!named && !list->is_list() &&
          !MostCellsListTags(chunks, *list, ClassTable(ByOwnNames(clues, scores).tags)))
        continue;
      std::optional<TagFinding> another = WithList(clues, chunks, scores, *list);
      if (found && another) {
        clues.Stop(
            fmt::format("{} could each be the truth", clues.Describe({found->truth[0], list})),
            "Say which with --label.");
      }
      if (another) found = std::move(another);
    }
    if (found) return found;
  }
  return std::nullopt;
}

}  // namespace

Roles FindTagRoles(const Clues& clues, std::span<const Chunk> chunks) {
  const TagScores unmatched = UnmatchedScores(clues);
  std::optional<TagFinding> found;
  if (clues.options.truth != Truth::kUnused) found = FindTagTruth(clues, chunks, unmatched);
  if (!found && clues.options.truth == Truth::kRequired) {
    clues.Stop(
        fmt::format("no columns hold true tags that go with the scores in {}",
                    clues.Describe(unmatched.columns)),
        "Give a 0/1 column for each tag, named as in its score's column, or a list of tags in one "
        "column. "
        "Name those with --label or --labels, and the tags of unnamed scores with --classes.");
  }
  if (!found)
    found = {clues.given_classes.empty() ? ByOwnNames(clues, unmatched)
                                         : ByGivenClasses(clues, unmatched)};
  const TagScores& scores = found->scores;
  if (ClassTable(scores.tags).size() < scores.tags.size()) {
    clues.Stop(fmt::format("two of {} name the same tag", clues.Describe(scores.columns)),
               "Choose the scores with --scores.");
  }
  Clues(clues).Take(scores.columns);  // Refuses a column whose name comes twice.
  Clues(clues).Take(found->truth);
  Roles roles{.layout = Layout::kScorePerClass,
              .labels = {.classes = scores.tags},
              .score_form = scores.form,
              .score_count = scores.tags.size(),
              .score_type = ScoreType::kFloat16,
              .tags = TagCells{found->form}};
  if (scores.form == ScoreForm::kMap) roles.score_keys = scores.names;
  for (const ColumnFacts* column : scores.columns) {
    roles.scores.push_back(column->ref);
    roles.score_type = std::max(roles.score_type, column->type);
  }
  for (const ColumnFacts* column : found->truth) roles.tags->columns.push_back(column->ref);
  roles.tags->skips_other_tags =
      !clues.options.scores.empty() && scores.form == ScoreForm::kColumns && !scores.go_by_position;
  if (!found->truth.empty()) {
    roles.clauses.push_back(
        fmt::format("the true tags are in {}{}", clues.Describe(found->truth),
                    found->form == TruthForm::kNames ? ", where an empty cell has none" : ""));
  }
  roles.clauses.push_back(fmt::format("{} {} the tags {}{}", clues.Describe(scores.columns),
                                      scores.columns.size() == 1 ? "scores" : "score",
                                      ListOfNames(scores.tags, kMostNamesInNote),
                                      scores.go_by_position ? ", by position" : ""));
  return roles;
}

}  // namespace neural::io
