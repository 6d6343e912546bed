#include "predictions/guess/tags/tag_roles.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/text.h"
#include "predictions/guess/name_patterns.h"
#include "predictions/guess/tags/tag_answers.h"
#include "predictions/guess/tags/tag_columns.h"
#include "predictions/guess/tags/tag_scores.h"

namespace neural::io {
namespace {

using TruthForm = TagCells::Form;

struct TagFinding {
  TagScores scores;
  TruthForm form = TruthForm::kNone;
  Columns truth;
};

// Nothing where the column's tags have nothing to do with the scores.
std::optional<TagFinding> WithList(const Clues& clues, std::span<const Chunk> chunks,
                                   const TagScores& scores, const ColumnFacts& list) {
  const TagScores own =
      clues.given_classes.empty() ? ByOwnNames(clues, scores) : ByGivenClasses(clues, scores);
  if (HoldsFlags(chunks, list, own.tags.size())) return TagFinding{own, TruthForm::kFlags, {&list}};
  const ClassTable listed = TagsListedIn(clues, list);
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
               "Name the columns of the tags with --scores.", "scores");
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
        "Add that column, or choose the tags to measure with --scores.", "scores");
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
               "Add its score, or choose the tags to measure with --scores.", "scores");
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
          !MostCellsListTags(clues, *list, ClassTable(ByOwnNames(clues, scores).tags)))
        continue;
      std::optional<TagFinding> another = WithList(clues, chunks, scores, *list);
      if (found && another) {
        clues.Stop(
            fmt::format("{} could each be the truth", clues.Describe({found->truth[0], list})),
            "Say which with --label.", "label");
      }
      if (another) found = std::move(another);
    }
    if (found) return found;
  }
  return std::nullopt;
}

[[noreturn]] void FailNoTrueTags(const Clues& clues, const Columns& scores) {
  clues.Stop(
      fmt::format("no columns hold true tags that go with {}", clues.Describe(scores)),
      "Give a 0/1 column for each tag, named as in its score's column, or a list of tags in one "
      "column. Name those with --label or --labels, and the tags of unnamed scores with "
      "--classes.",
      "label");
}

// With `are_answers`, what was paired with the truth are predicted tags, of 0 and 1.
Roles RolesOfTags(const Clues& clues, const TagFinding& found, bool are_answers) {
  const TagScores& scores = found.scores;
  if (ClassTable(scores.tags).size() < scores.tags.size()) {
    clues.Stop(fmt::format("two of {} name the same tag", clues.Describe(scores.columns)),
               "Choose the scores with --scores.", "scores");
  }
  Clues(clues).Take(scores.columns);  // Refuses a column whose name comes twice.
  Clues(clues).Take(found.truth);
  Roles roles{.labels = {.classes = scores.tags}, .tags = TagCells{found.form}};
  if (are_answers) {
    const bool is_list = scores.form == ScoreForm::kList;
    roles.predicted_tags =
        TagCells{is_list ? TruthForm::kFlags : TruthForm::kColumns, RefsOf(scores.columns)};
  } else {
    roles.layout = Layout::kScorePerClass;
    roles.score_form = scores.form;
    roles.score_count = scores.tags.size();
    if (scores.form == ScoreForm::kMap) roles.score_keys = scores.names;
    SetScoreColumns(scores.columns, roles);
  }
  roles.tags->columns = RefsOf(found.truth);
  roles.tags->skips_other_tags =
      !clues.options.scores.empty() && scores.form == ScoreForm::kColumns && !scores.go_by_position;
  if (!found.truth.empty()) {
    roles.clauses.push_back(
        fmt::format("the true tags are in {}{}", clues.Describe(found.truth),
                    found.form == TruthForm::kNames ? ", where an empty cell has none" : ""));
  }
  roles.clauses.push_back(fmt::format(
      "{} {}{} the tags {}{}", clues.Describe(scores.columns), are_answers ? "predict" : "score",
      scores.columns.size() == 1 ? "s" : "", ListOfNames(scores.tags, kMostNamesInNote),
      scores.go_by_position ? ", by position" : ""));
  return roles;
}

}  // namespace

Finding<Roles> FindTagRoles(Clues clues) {
  const Truth truth = clues.options.truth;
  Columns columns = clues.options.no_scores ? Columns() : FindTagScores(clues);
  const bool are_answers = columns.empty();
  const ColumnFacts* list = are_answers ? FindListOfPredictedTags(clues) : nullptr;
  if (list != nullptr) return RolesOfTagLists(clues, *list);
  if (are_answers) columns = FindPredictedFlags(clues);
  if (columns.empty()) {
    clues.Stop("no columns hold a score for each tag, or the predicted tags",
               "Name them with --scores or --prediction.", "scores");
  }
  const TagScores unmatched = UnmatchedScores(clues, columns);
  std::optional<TagFinding> found;
  if (truth != Truth::kUnused) found = FindTagTruth(clues, clues.sample.chunks(), unmatched);
  if (!found && truth == Truth::kRequired) {
    // A lone number beside a list of tags, such as a confidence, is no tag's score.
    if (clues.scores.empty() && unmatched.count == 1) list = FindListOfPredictedTags(clues);
    if (list == nullptr) FailNoTrueTags(clues, unmatched.columns);
    return RolesOfTagLists(clues, *list);
  }
  if (!found) {
    found = {clues.given_classes.empty() ? ByOwnNames(clues, unmatched)
                                         : ByGivenClasses(clues, unmatched)};
  }
  Roles roles = RolesOfTags(clues, *found, are_answers);
  clues.Take(found->scores.columns);
  clues.Take(found->truth);
  if (!are_answers) AddSavedTags(clues, roles);
  return {std::move(roles)};
}

}  // namespace neural::io
