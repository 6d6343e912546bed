#include "predictions/guess/scores/class_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "core/text.h"

namespace neural::io {

OrderEvidence EvidenceOf(const Clues& clues, const FoundTruth& truth, const Columns& scores,
                         size_t count) {
  return {clues.source(),
          count,
          truth.labels.classes.names(),
          CountWinners(truth.labels.rows, clues.sample.Winners(scores)),
          clues.options.open_set,
          clues.has_names && scores.size() > 1};
}

void CheckGivenOrder(const Clues& clues, const FoundTruth& truth, const ClassScores& scores,
                     std::span<const std::string> own_names) {
  if (!clues.scores.empty() || !AreAllWords(own_names)) return;
  const std::vector<std::string>& given = clues.given_classes;
  if (truth.labels.has_words && scores.form == ScoreForm::kColumns)
    RefuseFarWorseOrder(given, EvidenceOf(clues, truth, scores.columns, given.size()));
  const ClassTable classes(given);
  for (size_t i = 0; i < own_names.size(); ++i) {
    const int32_t place = classes.FindLoosely(own_names[i]);
    if (place < 0 || std::cmp_equal(place, i)) continue;
    clues.Stop(fmt::format("--classes gives the score of {} to {}", Quoted(own_names[i]),
                           Quoted(given[i])),
               fmt::format("List the classes in the order of the scores: {}. To overrule their "
                           "names, give --scores too.",
                           ListOfNames(own_names)),
               "scores");
  }
}

void RefuseSeveralModels(const Clues& clues, const FoundTruth& truth, const Columns& scores) {
  const size_t labels = truth.labels.classes.size();
  if (!clues.scores.empty() || !clues.given_classes.empty() || labels == 0 ||
      labels >= scores.size() || !clues.are_probabilities() ||
      !std::ranges::all_of(scores, &ColumnFacts::in_unit_range) || clues.sample.SumsToOne(scores))
    return;
  clues.Stop(fmt::format("{} do not add up to 1, and the labels are only {}, so they may be the "
                         "scores of several models",
                         clues.Describe(scores), ListOfNames(truth.labels.classes.names())),
             fmt::format("Name one, as in --scores {}; or all, if each is the score of a class.",
                         Quoted(NamesOf(scores).front())),
             "scores");
}

void CheckAgainstLabels(const Clues& clues, const FoundTruth& truth, const ClassScores& scores) {
  const std::vector<std::string>& labels = truth.labels.classes.names();
  if (labels.empty() || clues.options.truth != Truth::kRequired) return;
  const LabelRules rules = KnownClasses(scores.classes, AreAllWords(clues.given_classes));
  if (clues.options.open_set && NoneIsAClass(labels, rules)) {
    clues.Stop(fmt::format("no label has a score: {} against {}", ListOfNames(labels),
                           ListOfNames(scores.classes)),
               "List the classes in the order of the scores with --classes, or spell them alike "
               "with --rename OLD=NEW.",
               "classes");
  }
  const ClassMatcher classes(rules);
  const auto is_unknown = [&](const std::string& label) {
    return classes.Find(label) == ClassMatcher::kUnknown;
  };
  if (scores.form == ScoreForm::kColumns && !clues.options.open_set &&
      std::ranges::any_of(labels, is_unknown))
    RefuseFarWorseOrder(scores.classes,
                        EvidenceOf(clues, truth, scores.columns, scores.classes.size()));
}

}  // namespace neural::io
