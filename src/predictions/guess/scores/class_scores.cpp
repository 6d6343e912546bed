#include "predictions/guess/scores/class_scores.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "core/text.h"
#include "predictions/guess/score_order.h"
#include "predictions/guess/scores/class_checks.h"
#include "predictions/guess/scores/named_scores.h"
#include "read/bytes/input_limits.h"

namespace neural::io {
namespace {

void RequireClassForEachScore(const Clues& clues, size_t count) {
  if (clues.given_classes.size() == count) return;
  clues.Stop(
      fmt::format("there are {} scores in a row, but {} classes are listed", count,
                  clues.given_classes.size()),
      "--classes needs a class for each score. For labels with no score there is --open-set.",
      "classes");
}

// Where classes are given too, scores that name the same ones go by name, and others by position.
void MatchToGivenClasses(const Clues& clues, const FoundTruth& truth, ClassScores& scores) {
  const size_t count = scores.classes.size();
  const ClassTable given(clues.given_classes);
  std::vector<size_t> named_as(given.size(), count);
  for (size_t i = 0; i < count; ++i) {
    if (const int32_t place = given.FindLoosely(scores.classes[i]); place >= 0) named_as[place] = i;
  }
  bool by_name = given.size() == count && std::ranges::count(named_as, count) == 0;
  const bool are_numbers = AreAllDigits(scores.classes);
  RequireClassForEachScore(clues, count);
  if (!by_name) CheckGivenOrder(clues, truth, scores, scores.classes);
  // The number in p_10 may be a class or a position, and only the labels can tell.
  if (by_name && are_numbers && scores.form == ScoreForm::kColumns &&
      scores.classes != clues.given_classes) {
    const OrderEvidence evidence = EvidenceOf(clues, truth, scores.columns, count);
    by_name = RightAnswers(scores.classes, evidence) > RightAnswers(clues.given_classes, evidence);
  }
  const ClassScores unsorted = scores;
  for (size_t i = 0; i < count && by_name; ++i) {
    if (scores.form == ScoreForm::kMap) {
      scores.keys[i] = unsorted.keys[named_as[i]];
    } else {
      scores.columns[i] = unsorted.columns[named_as[i]];
    }
  }
  scores.classes = clues.given_classes;
}

Finding<ClassScores> WithNamedClasses(const Clues& clues, const FoundTruth& truth,
                                      ClassScores scores) {
  if (ClassTable(scores.classes).size() < scores.classes.size() && clues.given_classes.empty()) {
    clues.Stop(fmt::format("two of {} name the same class", clues.Describe(scores.columns)),
               "List the classes in the order of the scores, as in --classes cat,dog.", "classes");
  }
  if (!clues.given_classes.empty()) {
    MatchToGivenClasses(clues, truth, scores);
    return {std::move(scores)};
  }
  // Names such as p_0 to p_11 are often made by counting the columns of an array.
  bool count_up = scores.form == ScoreForm::kColumns;
  for (size_t i = 0; i < scores.classes.size() && count_up; ++i)
    count_up = scores.classes[i] == std::to_string(i);
  if (count_up && (scores.classes.size() > 10 || truth.labels.classes.Find("0") < 0)) {
    const bool is_settled = CheckOrderOfScores(
        scores.classes, EvidenceOf(clues, truth, scores.columns, scores.classes.size()));
    return {std::move(scores), is_settled};
  }
  return {std::move(scores)};
}

Finding<ClassScores> WithClassesByPosition(const Clues& clues, const FoundTruth& truth,
                                           Columns columns, ScoreForm form, size_t count) {
  if (count > kMostClasses) FailTooManyClasses(clues.source());
  ClassScores scores{.columns = std::move(columns), .form = form, .go_by_position = true};
  const bool has_names = clues.has_names && form == ScoreForm::kColumns;
  if (!clues.given_classes.empty()) {
    RequireClassForEachScore(clues, count);
    if (has_names)
      CheckGivenOrder(clues, truth, scores, WithoutCommonAffixes(NamesOf(scores.columns)));
    scores.classes = clues.given_classes;
  } else if (truth.columns.empty() && has_names) {
    scores.classes = WithoutCommonAffixes(NamesOf(scores.columns));
    scores.go_by_position = false;
  } else if (!truth.one_hot_classes.empty() && truth.one_hot_classes.size() == count &&
             !AreAllDigits(truth.one_hot_classes)) {
    scores.classes = truth.one_hot_classes;
    return {std::move(scores), false};
  } else {
    bool is_settled = true;
    scores.classes =
        Adopt(OrderOfScores(EvidenceOf(clues, truth, scores.columns, count)), is_settled);
    return {std::move(scores), is_settled};
  }
  return {std::move(scores)};
}

// Null where no column holds a list of scores.
const ColumnFacts* FindScoreList(const Clues& clues) {
  Columns lists = clues.scores;
  if (lists.empty()) {
    lists = clues.Free([](const ColumnFacts& column) {
      return column.is_list() && (column.hints.score || column.hints.prediction);
    });
  }
  // A list under another name may be a box or an embedding.
  if (lists.empty() &&
      clues.Free([](const ColumnFacts& column) { return column.hints.score; }).empty()) {
    const bool alone = clues
                           .Free([](const ColumnFacts& column) {
                             return column.hints.prediction || column.holds_fractions();
                           })
                           .empty();
    lists = clues.Free([&](const ColumnFacts& column) {
      return column.is_list() && !column.hints.other &&
             (alone || clues.sample.SumsToOne({&column}));
    });
  }
  if (lists.empty() || !lists.front()->is_list()) return nullptr;
  if (clues.scores.empty()) lists = clues.PreferScoreKind(lists);
  if (lists.size() > 1)
    clues.Stop(fmt::format("{} could each be the scores", clues.Describe(lists)),
               "Name one with --scores.", "scores");
  return lists.front();
}

Finding<ClassScores> ReadScoreMap(const Clues& clues, const FoundTruth& truth,
                                  const ColumnFacts& map) {
  std::vector<std::string> keys = clues.sample.Keys(map);
  if (map.longest_list == 1 || clues.sample.UsualListLength(map) < keys.size()) {
    return {{{&map}, ScoreForm::kTopEntry, AsClassNames(keys)}};
  }
  // Rows may list their entries in any order, such as the best first.
  std::ranges::sort(keys, NaturalLess);
  const std::vector<NamePattern> patterns = FindNamePatterns(keys, truth.labels.classes);
  const bool has_pattern = !patterns.empty() && patterns.front().members.size() == keys.size();
  std::vector<std::string> classes =
      has_pattern ? patterns.front().ClassNames() : AsClassNames(keys);
  Finding<ClassScores> scores =
      WithNamedClasses(clues, truth, {{&map}, ScoreForm::kMap, std::move(classes), keys});
  // Later rows may show that these list only their best entries.
  scores.is_settled &= !clues.are_probabilities() || clues.sample.SumsToOne({&map});
  return scores;
}

// Columns that are one set of scores though their names hold no class; none where they may as well
// be the scores of several models.
Finding<Columns> FindUnnamedScores(const Clues& clues) {
  if (!clues.scores.empty()) return {clues.scores.size() > 1 ? clues.scores : Columns{}};
  Columns scores = clues.PreferScoreKind(clues.Free([&](const ColumnFacts& column) {
    return clues.CouldBeScore(column) && !column.hints.other &&
           (column.hints.score || (column.hints.prediction && column.has_fractions));
  }));
  if (scores.empty()) {
    scores = clues.Free([](const ColumnFacts& column) {
      const bool is_always_zero = column.numbers > 0 && column.highest == 0 && column.lowest == 0;
      return !column.hints.other && column.is_numeric() && (column.has_fractions || is_always_zero);
    });
  }
  if (scores.size() < 2) return {};
  const bool all_logits =
      std::ranges::all_of(scores, [](const ColumnFacts* column) { return column->hints.logit; });
  const bool nameless =
      !clues.has_names && std::ranges::count_if(scores, &ColumnFacts::has_fractions) > 1;
  if (!nameless && !all_logits && clues.given_classes.size() != scores.size() &&
      !clues.sample.SumsToOne(scores))
    return {};
  // A column of whole numbers may yet turn out to be one of them.
  const bool has_whole = !clues
                              .Free([](const ColumnFacts& column) {
                                return column.is_numeric() && !column.has_fractions;
                              })
                              .empty();
  return {scores, !clues.has_names && !has_whole};
}

}  // namespace

Finding<ClassScores> FindClassScores(const Clues& clues, const FoundTruth& truth) {
  bool is_settled = true;
  const auto found = [&](Finding<ClassScores> scores) {
    if (scores.value.has_one_for_each_class()) CheckAgainstLabels(clues, truth, scores.value);
    scores.is_settled &= is_settled;
    return scores;
  };
  // With both --scores and --classes, nothing needs to be read from the names.
  const bool all_given = clues.scores.size() > 1 && !clues.given_classes.empty();
  std::optional<NamedScores> named;
  if (clues.has_names && !all_given) named = Adopt(FindNamedScores(clues, truth), is_settled);
  ClassScores scores;
  if (named) {
    scores = {.columns = named->columns, .classes = named->pattern.ClassNames()};
    if (scores.classes.size() > kMostClasses) FailTooManyClasses(clues.source());
  }
  if (scores.has_one_for_each_class()) {
    RefuseSeveralModels(clues, truth, scores.columns);
    if (clues.scores.empty()) scores.affixes = {named->pattern.prefix, named->pattern.suffix};
    return found(WithNamedClasses(clues, truth, std::move(scores)));
  }
  if (const ColumnFacts* list = FindScoreList(clues)) {
    return found(list->keyed ? ReadScoreMap(clues, truth, *list)
                             : WithClassesByPosition(clues, truth, {list}, ScoreForm::kList,
                                                     clues.sample.UsualListLength(*list)));
  }
  const Columns columns = Adopt(FindUnnamedScores(clues), is_settled);
  if (columns.empty()) return {std::move(scores), is_settled};
  RefuseSeveralModels(clues, truth, columns);
  return found(WithClassesByPosition(clues, truth, columns, ScoreForm::kColumns, columns.size()));
}

}  // namespace neural::io
