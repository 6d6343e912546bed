#include "predictions/find_roles.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "predictions/guess/label_rules.h"
#include "predictions/guess/prediction_column.h"
#include "predictions/guess/scores/lone_score_roles.h"
#include "predictions/guess/tags/tag_columns.h"
#include "predictions/guess/tags/tag_roles.h"
#include "predictions/guess/truth_checks.h"
#include "predictions/reply_roles.h"
#include "predictions/stored_roles.h"

namespace neural::io {
namespace {

Finding<Roles> FindScorePerClassRoles(Clues clues, const FoundTruth& truth,
                                      const ClassScores& scores) {
  clues.Take(scores.columns);
  if (JudgesThePrediction(clues, truth)) FailNoTrueClass(clues, *truth.columns.front());
  Roles roles{.layout = Layout::kScorePerClass,
              .truth = truth.Refs(),
              .labels = RulesForScoredClasses(clues, truth, scores.classes),
              .score_form = scores.form,
              .score_count = scores.classes.size(),
              .score_keys = scores.keys,
              .score_affixes = scores.affixes};
  SetScoreColumns(scores.columns, roles);
  if (!truth.clause.empty()) roles.clauses.push_back(truth.clause);
  roles.clauses.push_back(fmt::format("{} {} the classes {}{}", clues.Describe(scores.columns),
                                      scores.columns.size() == 1 ? "scores" : "score",
                                      ListOfNames(scores.classes, kMostNamesInNote),
                                      scores.go_by_position ? ", by position" : ""));
  const Finding<const ColumnFacts*> answer =
      FindSavedAnswer(clues, truth, scores.columns, roles.labels);
  if (answer.value != nullptr) {
    roles.prediction = answer.value->ref;
    roles.clauses.push_back(clues.Describe({answer.value}) + " is the prediction");
  }
  return {std::move(roles), answer.is_settled};
}

void AddFlaggedRoles(const Clues& clues, Roles& roles) {
  if (clues.weight != nullptr) {
    roles.weight = clues.weight->ref;
    roles.clauses.push_back(clues.Describe({clues.weight}) + " is the weight");
  }
  if (clues.unusual != nullptr) roles.unusual = clues.unusual->ref;
  for (const ColumnFacts* column : clues.by) roles.by.push_back({column->ref, column->texts > 0});
  if (clues.id != nullptr) roles.id = clues.id->ref;
  for (const ColumnFacts* column : clues.kept) roles.kept.push_back(column->ref);
}

Finding<Roles> GuessRoles(Clues clues) {
  const InputOptions& options = clues.options;
  RefuseRowsWithTags(clues);
  bool is_settled = true;
  const FoundTruth truth = Adopt(FindTruth(clues), is_settled);
  clues.Take(truth.columns);
  if (options.truth == Truth::kRequired) CheckGuessedTruth(clues, truth);

  const ClassScores scores =
      options.no_scores ? ClassScores{} : Adopt(FindClassScores(clues, truth), is_settled);
  Roles roles = Adopt(scores.has_one_for_each_class() ? FindScorePerClassRoles(clues, truth, scores)
                                                      : FindLoneScoreRoles(clues, truth, scores),
                      is_settled);

  const std::vector<std::string>& labels = truth.labels.classes.names();
  const bool has_open_classes = roles.labels.others == OtherLabels::kAdded;
  if (const auto word = std::ranges::find_if(labels, IsMissing);
      word != labels.end() && roles.layout != Layout::kScorePerClass &&
      options.truth == Truth::kRequired) {
    roles.clauses.push_back(fmt::format("{} is a class, not a missing label", Quoted(*word)));
  }
  // 1 and 1.0 were merged because all labels so far are numbers. A later label such as V10 would
  // make them two codes.
  is_settled &= !(has_open_classes && truth.labels.has_merged_spellings);
  return {std::move(roles), is_settled};
}

}  // namespace

Finding<Roles> FindRoles(std::span<const Chunk> chunks, const InputOptions& options) {
  Sample sample(chunks, options);
  if (options.multilabel) HintByWordsAroundTags(sample);
  const Clues clues(sample, options);
  Finding<Roles> roles;
  if (AreReplies(clues)) {
    roles = FindReplyRoles(clues);
  } else if (options.like) {
    roles = BindStoredRoles(clues, *options.like);
  } else if (options.multilabel) {
    roles = FindTagRoles(clues);
  } else {
    roles = GuessRoles(clues);
  }
  AddFlaggedRoles(clues, roles.value);
  return roles;
}

}  // namespace neural::io
