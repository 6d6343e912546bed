#include "predictions/guess/label_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.h"

namespace neural::io {
namespace {

LabelRules WithSpellingOfLabels(const Clues& clues, const FoundTruth& truth, LabelRules rules) {
  const std::vector<std::string>& labels = truth.labels.classes.names();
  const std::vector<std::string>& known = clues.given_classes;
  const bool knows_words = std::ranges::any_of(known, IsWord);
  rules.labels_among_words = truth.labels.has_words || (knows_words && !AreAllWords(known)) ||
                             (labels.empty() && rules.predictions_among_words);
  rules.predictions_among_words |= knows_words && !AreAllWords(known);
  rules.words_are_classes |=
      truth.labels.has_words ||
      (truth.one_hot_classes.empty() && !labels.empty() && std::ranges::all_of(labels, IsMissing));
  rules.may_be_indices = AreAllWords(clues.given_classes);
  return rules;
}

}  // namespace

LabelRules RulesForScoredClasses(const Clues& clues, const FoundTruth& truth,
                                 std::vector<std::string> classes) {
  const bool has_words = std::ranges::any_of(classes, IsWord);
  return WithSpellingOfLabels(
      clues, truth,
      {.classes = std::move(classes),
       .are_ordered = true,
       .others = clues.options.open_set ? OtherLabels::kAdded : OtherLabels::kRefused,
       .match_loosely = true,
       .numbered_predictions = !has_words,
       .predictions_among_words = has_words});
}

LabelRules RulesForTwoClasses(const Clues& clues, const FoundTruth& truth, const ClassTable& seen,
                              const std::string& scored, LabelRules spelling, bool pools) {
  LabelRules rules = WithSpellingOfLabels(clues, truth, std::move(spelling));
  const std::vector<std::string>& given = clues.given_classes;
  ClassTable classes = given.empty() ? seen : ClassTable(given);
  if ((classes.size() < 2 || pools) && classes.FindLoosely(scored) < 0)
    classes.Add(AsClassNames({&scored, 1}).front());
  int32_t index = classes.FindLoosely(scored);
  if (index < 0 && rules.may_be_indices) index = LabelAsIndex(scored, classes.size());
  if (index < 0) {
    clues.Stop(
        fmt::format("{} is none of the classes {}", Quoted(scored), ListOfNames(classes.names())),
        "Name one of them with --positive.", "positive");
  }
  const std::string name = classes.names()[index];
  if (classes.size() == 1 && ParseBoolean(name)) classes.Add(OppositeOf(name));
  rules.are_ordered = true;
  rules.match_loosely = classes.size() == 2 && !pools;
  if (rules.match_loosely) {
    rules.others = OtherLabels::kRefused;
    rules.classes = classes.names();
    if (given.empty()) std::ranges::sort(rules.classes, NaturalLess);
  } else {
    rules.others = OtherLabels::kFirstClass;
    rules.classes = {"not " + name, name};
    rules.index_of_scored_class = rules.may_be_indices ? index : -1;
  }
  rules.scored_class = rules.classes[0] == name ? 0 : 1;
  return rules;
}

LabelRules RulesForOpenClasses(const Clues& clues, const FoundTruth& truth, const ClassTable& seen,
                               LabelRules spelling) {
  LabelRules rules = WithSpellingOfLabels(clues, truth, std::move(spelling));
  if (!clues.given_classes.empty()) {
    rules.classes = clues.given_classes;
    rules.are_ordered = rules.match_loosely = true;
    if (!clues.options.open_set) rules.others = OtherLabels::kRefused;
  } else if (rules.match_loosely) {
    rules.classes = seen.names();
  }
  return rules;
}

LabelRules RulesForCorrectness() {
  return {.classes = {"0", "1"}, .others = OtherLabels::kRefused, .match_loosely = true};
}

}  // namespace neural::io
