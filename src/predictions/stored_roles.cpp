#include "predictions/stored_roles.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/text.h"
#include "predictions/guess/label_rules.h"
#include "predictions/guess/name_patterns.h"
#include "predictions/guess/prediction_column.h"
#include "predictions/stored_columns.h"

namespace neural::io {
namespace {

constexpr const char* kSameModel = "Give the predictions of the same model.";

// For each of the classes, the one of `names` that holds it. Empty unless each has one.
std::vector<size_t> PlacesByName(std::span<const std::string> names, const ClassTable& classes) {
  const std::vector<NamePattern> patterns = FindNamePatterns(names, classes);
  if (patterns.empty() || patterns.front().labels != classes.size()) return {};
  std::vector<size_t> places(classes.size());
  for (const NamePattern::Member& member : patterns.front().members) {
    if (member.is_label) places[classes.Find(member.class_name)] = member.position;
  }
  return places;
}

// Puts the scores of a row, which have these names, in the order of the classes.
template <typename Score>
void OrderByClass(const Clues& clues, std::vector<std::string> names, bool may_go_by_position,
                  std::vector<Score>& scores) {
  const std::vector<size_t> places = PlacesByName(names, ClassTable(clues.given_classes));
  const std::vector<Score> unordered = scores;
  for (size_t i = 0; i < places.size(); ++i) scores[i] = unordered[places[i]];
  if (!places.empty() || may_go_by_position) return;
  names = WithoutCommonAffixes(std::move(names));
  if (AreAllDigits(names)) return;
  clues.Stop(fmt::format("the classes of the scores seem to be {}, where {} are expected",
                         ListOfNames(names), ListOfNames(clues.given_classes)),
             std::string(kSameModel) +
                 " If these are its scores, name them with --scores, in the order of its classes.",
             "scores");
}

// A model that has gained a class may answer that, where the policy would see another.
void RefuseNewClass(const Clues& clues, const Columns& scores, Roles& roles) {
  const std::vector<NamePattern> patterns =
      FindNamePatterns(NamesOf(scores), ClassTable(roles.labels.classes));
  std::pair<std::string, std::string> affixes = CommonAffixes(NamesOf(scores));
  if (!patterns.empty() && patterns.front().members.size() == scores.size())
    affixes = {patterns.front().prefix, patterns.front().suffix};
  const bool are_bare = affixes.first.empty() && affixes.second.empty();
  if (!are_bare) roles.score_affixes = affixes;
  const Columns others = clues.Free([&](const ColumnFacts& column) {
    return column.numbers > 0 && clues.CouldBeScore(column) && !column.hints.other &&
           Between(column.name(), affixes.first, affixes.second) &&
           !(are_bare && column.hints.any());
  });
  const auto add_up_with = [&](Columns more) {
    more.insert(more.end(), scores.begin(), scores.end());
    return clues.options.score_kind == ScoreKind::kProbability && clues.sample.SumsToOne(more);
  };
  if (others.empty()) return;
  const bool are_whole = add_up_with({});
  const bool all_are_parts = add_up_with(others);
  for (const ColumnFacts* other : others) {
    // Beside bare names only the sum tells a class. A column such as p_value would spoil it.
    const bool is_part = all_are_parts || add_up_with({other});
    if (are_bare ? are_whole || !is_part : are_whole && !is_part) continue;
    clues.Stop(fmt::format("{} looks like the score of a class that the policy does not know",
                           clues.Describe({other})),
               "Certify the new model with neural threshold. If it is no class, name the policy's "
               "scores with --scores.",
               "scores");
  }
}

Roles BindClassScores(const Clues& clues, const PredictionSchema& stored, const FoundTruth& truth,
                      Columns scores) {
  const std::vector<std::string>& classes = clues.given_classes;
  const ColumnFacts& first = *scores.front();
  Roles roles{.layout = Layout::kScorePerClass,
              .labels = RulesForScoredClasses(clues, truth, classes),
              .score_count = scores.size()};
  if (scores.size() == 1 && first.is_list()) {
    roles.score_form = first.keyed ? ScoreForm::kMap : ScoreForm::kList;
    if (first.keyed) roles.score_keys = clues.sample.Keys(first);
    std::ranges::sort(roles.score_keys, NaturalLess);
    roles.score_count = first.keyed ? roles.score_keys.size() : clues.sample.UsualListLength(first);
  }
  if (roles.score_count != classes.size()) {
    clues.Stop(
        fmt::format("there are {} scores in a row{}, where the classes {} are expected",
                    roles.score_count, first.keyed ? ", for " + ListOfNames(roles.score_keys) : "",
                    ListOfNames(classes)),
        kSameModel);
  }
  const bool are_stored =
      std::ranges::equal(NamesOf(scores), stored.score_columns, {}, NameKey, NameKey) &&
      classes == stored.classes;
  const bool is_flagged = !clues.options.scores.empty() || !clues.options.classes.empty();
  const bool all_are_given = !clues.options.scores.empty() && !clues.options.classes.empty();
  if (roles.score_form == ScoreForm::kMap)
    OrderByClass(clues, roles.score_keys, !clues.options.classes.empty(), roles.score_keys);
  if (roles.score_form == ScoreForm::kColumns && clues.has_names) {
    if (!are_stored && !all_are_given) OrderByClass(clues, NamesOf(scores), is_flagged, scores);
    // Each tag is decided by itself, so a new one changes nothing.
    if (clues.options.scores.empty() && !clues.options.multilabel)
      RefuseNewClass(clues, scores, roles);
  }
  SetScoreColumns(scores, roles);
  if (clues.options.multilabel) roles.tags.emplace();
  roles.clauses.push_back(
      fmt::format("{} {} the {} {}{}", clues.Describe(scores),
                  scores.size() == 1 ? "scores" : "score", roles.tags ? "tags" : "classes",
                  ListOfNames(classes, kMostNamesInNote), clues.has_names ? "" : ", by position"));
  return roles;
}

// The policy's, unless --scores names a column after the other class.
std::string OwnerOfScore(const Clues& clues, const PredictionSchema& stored) {
  const std::string& owner = stored.classes.at(stored.scored_class);
  if (clues.scores.empty() || !clues.has_names || stored.from_confidence ||
      NamesOf(clues.scores) == stored.score_columns)
    return owner;
  const auto patterns = FindNamePatterns(NamesOf(clues.scores), ClassTable(stored.classes));
  return patterns.empty() || !patterns.front().speaks_of_scores()
             ? owner
             : patterns.front().members.front().class_name;
}

// `predicted` has no classes where the rows need no prediction.
Roles BindLoneScore(const Clues& clues, const PredictionSchema& stored, const FoundTruth& truth,
                    const Columns& scores, const LabelColumn& predicted) {
  if (scores.size() > 1 ||
      (!scores.empty() && scores.front()->is_list() && !scores.front()->keyed)) {
    clues.Stop(fmt::format("the policy was made for one score a row, but there are several in {}",
                           clues.Describe(scores)),
               "Give the output that the policy was certified on, or name its score with --scores.",
               "scores");
  }
  Roles roles{.layout = stored.layout,
              .score_count = scores.size(),
              .turns_confidence = stored.from_confidence};
  SetScoreColumns(scores, roles);
  const Answers answers = JoinAnswers(clues, truth, predicted).value;
  std::string meaning = "the confidence";
  if (stored.layout == Layout::kCorrectness) {
    roles.labels = RulesForCorrectness();
  } else if (stored.layout == Layout::kOneScore) {
    const std::string owner = OwnerOfScore(clues, stored);
    roles.labels = RulesForTwoClasses(clues, truth, answers.classes, owner, answers.rules,
                                      stored.pools_other_classes);
    if (!stored.from_confidence) meaning = "the score of class " + Quoted(owner);
  } else {
    roles.labels = RulesForOpenClasses(clues, truth, answers.classes, answers.rules);
  }
  if (scores.empty()) return roles;
  if (scores.front()->keyed) roles.score_form = ScoreForm::kTopEntry;
  roles.clauses.push_back(fmt::format("{} is {}", clues.Describe(scores), meaning));
  return roles;
}

// Where the policy knows no classes, a column such as `correct` stands in for the truth.
FoundTruth FindJudgement(const Clues& clues) {
  FoundTruth truth;
  if (clues.options.truth == Truth::kUnused) return truth;
  const bool apart = clues.options.labels_file.has_value();
  truth.columns =
      clues.Free([&](const ColumnFacts& column) { return SaysRightOrWrong(clues, column); }, apart);
  if (clues.label != nullptr || truth.columns.size() != 1) {
    truth.columns = FindTruth(clues).value.columns;
    if (clues.label == nullptr && !apart) truth.columns.clear();
  }
  if (!truth.columns.empty())
    truth.clause = clues.Describe(truth.columns) + " says whether the answer was right";
  return truth;
}

}  // namespace

Finding<Roles> BindStoredRoles(Clues clues, const PredictionSchema& stored) {
  const bool is_per_class = stored.layout == Layout::kScorePerClass;
  const bool is_one_score = stored.layout == Layout::kOneScore && !stored.pools_other_classes;
  if (is_per_class ? clues.given_classes.empty() : is_one_score && clues.options.classes.empty())
    clues.given_classes = stored.classes;
  clues.Take({clues.label});
  const Columns scores =
      stored.layout == Layout::kNoScores ? Columns() : FindStoredScores(clues, stored);
  clues.Take(scores);
  const bool has_top_entries = !is_per_class && !scores.empty() && scores.front()->keyed;
  const bool is_needed = stored.saved_prediction || stored.from_confidence ||
                         stored.layout == Layout::kConfidence || stored.layout == Layout::kNoScores;
  const ColumnFacts* prediction =
      is_needed && !has_top_entries ? &FindStoredPrediction(clues, stored) : clues.prediction;
  if (stored.layout == Layout::kCorrectness) prediction = nullptr;
  clues.Take({prediction});

  bool is_settled = true;
  const FoundTruth truth = stored.layout == Layout::kCorrectness
                               ? FindJudgement(clues)
                               : Adopt(FindTruth(clues), is_settled);
  clues.Take(truth.columns);
  LabelColumn predicted;
  if (has_top_entries)
    predicted = KeysAsPredictions(clues, AsClassNames(clues.sample.Keys(*scores.front())));
  if (prediction != nullptr && !is_per_class)
    predicted = clues.sample.Labels(*prediction, truth.ignored);
  Roles roles = is_per_class ? BindClassScores(clues, stored, truth, scores)
                             : BindLoneScore(clues, stored, truth, scores, predicted);
  roles.truth = truth.Refs();
  if (prediction != nullptr && !roles.tags) {
    roles.prediction = prediction->ref;
    roles.clauses.insert(is_per_class ? roles.clauses.end() : roles.clauses.begin(),
                         clues.Describe({prediction}) + " is the prediction");
  }
  if (!truth.clause.empty()) roles.clauses.insert(roles.clauses.begin(), truth.clause);
  return {std::move(roles), is_settled};
}

}  // namespace neural::io
