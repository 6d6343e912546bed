#include "predictions/guess/scores/lone_score_roles.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "predictions/guess/label_rules.h"
#include "predictions/guess/scores/lone_score.h"
#include "predictions/guess/truth_checks.h"

namespace neural::io {
namespace {

// The columns that have been found, on the way to their Roles.
struct LoneScore {
  const Clues& clues;
  const FoundTruth& truth;
  const ColumnFacts* score = nullptr;
  const ColumnFacts* prediction = nullptr;
  Answers answers;  // Just the classes of the labels, without a prediction.
  ScoreForm form = ScoreForm::kColumns;

  size_t class_count() const {
    return clues.given_classes.empty() ? answers.classes.size() : clues.given_classes.size();
  }
  // Until this many classes are seen, another one in a later row could change whose score it is.
  bool has_seen_enough_classes() const { return class_count() >= (clues.options.positive ? 3 : 2); }

  Roles RolesOf(Layout layout, LabelRules rules) const {
    Roles roles{
        .layout = layout, .truth = truth.Refs(), .labels = std::move(rules), .score_form = form};
    if (!truth.clause.empty()) roles.clauses.push_back(truth.clause);
    if (prediction != nullptr) {
      roles.prediction = prediction->ref;
      roles.clauses.push_back(clues.Describe({prediction}) + " is the prediction");
    }
    if (score != nullptr) {
      SetScoreColumns({score}, roles);
      roles.score_count = 1;
    }
    return roles;
  }
};

Finding<Roles> AsPredictionsAlone(const LoneScore& lone) {
  Roles roles = lone.RolesOf(
      Layout::kNoScores,
      RulesForOpenClasses(lone.clues, lone.truth, lone.answers.classes, lone.answers.rules));
  const Clues& clues = lone.clues;
  const Columns inputs = clues.Free([&](const ColumnFacts& column) {
    return column.hints.score && !column.in_unit_range() && !clues.options.no_scores;
  });
  roles.clauses.push_back(
      inputs.empty() ? "there are no scores"
                     : fmt::format("there are no scores, since {} leaves 0..1 and no flag says "
                                   "what it is",
                                   clues.Describe({inputs.front()})));
  return {std::move(roles), clues.options.no_scores};
}

// With two classes and a positive one, a confidence is turned into the score of that class.
Finding<Roles> AsConfidence(const LoneScore& lone) {
  const Clues& clues = lone.clues;
  const std::optional<std::string> positive =
      lone.class_count() == 2 && clues.options.score_kind != ScoreKind::kRaw
          ? clues.options.positive
          : std::nullopt;
  const Answers& answers = lone.answers;
  Roles roles =
      positive
          ? lone.RolesOf(Layout::kOneScore, RulesForTwoClasses(clues, lone.truth, answers.classes,
                                                               *positive, answers.rules))
          : lone.RolesOf(Layout::kConfidence,
                         RulesForOpenClasses(clues, lone.truth, answers.classes, answers.rules));
  roles.turns_confidence = positive.has_value();
  const std::string score = clues.Describe({lone.score});
  roles.clauses.push_back(fmt::format(
      "{} its confidence{}",
      lone.form == ScoreForm::kTopEntry ? "the best entry of " + score + " is the prediction and"
                                        : score + " is",
      positive
          ? ", which gives the score of " + Quoted(roles.labels.classes[roles.labels.scored_class])
          : ""));
  return {std::move(roles), lone.has_seen_enough_classes()};
}

Finding<Roles> AsClassScore(const LoneScore& lone, const std::string& owner) {
  const Clues& clues = lone.clues;
  const std::optional<std::string>& positive = clues.options.positive;
  const bool against_all = lone.class_count() > 2;
  if (against_all && !(positive && ClassTable({&owner, 1}).FindLoosely(*positive) == 0)) {
    clues.Stop(fmt::format("{} scores only {}, but the labels are {}", clues.Describe({lone.score}),
                           Quoted(owner), ListOfNames(lone.answers.classes.names())),
               fmt::format("Measure it against the rest with --positive {}.", Quoted(owner)),
               "positive");
  }
  Roles roles = lone.RolesOf(
      Layout::kOneScore,
      RulesForTwoClasses(clues, lone.truth, lone.answers.classes, owner, lone.answers.rules));
  roles.clauses.push_back(fmt::format("{} is the score of class {}{}", clues.Describe({lone.score}),
                                      Quoted(roles.labels.classes[roles.labels.scored_class]),
                                      against_all ? ", against all others" : ""));
  return {std::move(roles), lone.has_seen_enough_classes() || !clues.given_classes.empty()};
}

// Finds a column such as `correct`, which says whether each answer was right. It is used where
// there is no other truth, or where the score is a confidence.
Finding<const ColumnFacts*> FindCorrectness(const LoneScore& lone, bool score_names_class) {
  const Clues& clues = lone.clues;
  if (lone.truth.columns.size() == 1 && SaysRightOrWrong(clues, *lone.truth.columns.front()))
    return {lone.truth.columns.front()};
  const Columns correct =
      clues.Free([&](const ColumnFacts& column) { return SaysRightOrWrong(clues, column); });
  if (correct.size() != 1 || clues.options.label || clues.options.positive ||
      clues.options.truth == Truth::kUnused)
    return {nullptr};
  const bool is_class_score =
      lone.score != nullptr &&
      (score_names_class || (!lone.score->hints.confidence &&
                             ExpectedPositive(clues, lone.truth, lone.answers.classes)));
  return {is_class_score ? nullptr : correct.front(), false};
}

// `correct` is null where the rows have no labels.
Roles AsCorrectness(const LoneScore& lone, const ColumnFacts* correct) {
  Roles roles = lone.RolesOf(Layout::kCorrectness, RulesForCorrectness());
  roles.truth = {};
  roles.clauses.clear();
  if (correct != nullptr) {
    roles.truth.columns = {correct->ref};
    roles.clauses.push_back(lone.clues.Describe({correct}) + " says whether the answer was right");
  }
  if (lone.score != nullptr)
    roles.clauses.push_back(lone.clues.Describe({lone.score}) + " is its confidence");
  return roles;
}

[[noreturn]] void FailScoreOfNobody(const LoneScore& lone) {
  const LabelColumn& labels = lone.truth.labels;
  std::vector<size_t> counts(labels.classes.size());
  for (const int32_t label : labels.rows) {
    if (label >= 0 && std::cmp_less(label, counts.size())) ++counts[label];
  }
  // A third label may be a mere slip in one row.
  std::string stray;
  if (const auto rarest = std::ranges::min_element(counts); counts.size() > 2 && *rarest > 0) {
    const size_t row =
        std::ranges::find(labels.rows, rarest - counts.begin()) - labels.rows.begin();
    stray = fmt::format(" (the rarest, {}, is in {})",
                        Quoted(labels.classes.names()[rarest - counts.begin()]),
                        lone.clues.sample.Place(*lone.truth.columns.front(), row));
  }
  lone.clues.Stop(
      fmt::format("{} is the only score, and nothing says whose it is among {}{}",
                  lone.clues.Describe({lone.score}), ListOfNames(labels.classes.names()), stray),
      "Name its class with --positive. If it is the confidence in a prediction, name that column "
      "with --prediction. "
      "A label that marks rows to leave out goes in --ignore-label.",
      "positive");
}

LoneScore WithoutPrediction(const LoneScore& lone) {
  return {lone.clues, lone.truth, lone.score, nullptr, {.classes = lone.truth.labels.classes}};
}

// The sigmoid of a logarithm is no probability that the model gave.
void RefuseLogarithmsAsLogits(const Clues& clues, const ColumnFacts& score) {
  if (clues.options.score_kind != ScoreKind::kLogit || score.highest > kProbabilitySlack ||
      !score.hints.probability || NameKey(score.name()).find("log") == std::string::npos ||
      score.hints.logit)
    return;
  clues.Stop(fmt::format("{} holds logarithms of probabilities, which are no logits",
                         clues.Describe({&score})),
             "Give --logprobs in place of --logits.", "logprobs");
}

// `named` is the class in the score's name, if any.
Finding<Roles> ReadScoreAlone(const LoneScore& lone, const std::optional<std::string>& named) {
  if (lone.score == nullptr)
    lone.clues.Stop("no column holds scores or predictions",
                    "Name them with --scores or --prediction.", "scores");
  const std::optional<std::string> owner =
      named ? named : ExpectedPositive(lone.clues, lone.truth, lone.answers.classes);
  if (!owner) FailScoreOfNobody(lone);
  return AsClassScore(lone, *owner);
}

Finding<Roles> ReadBesidePrediction(const LoneScore& lone,
                                    const std::optional<std::string>& named) {
  const Clues& clues = lone.clues;

  const bool scores_alone = !clues.options.scores.empty() && clues.prediction == nullptr;
  if (!lone.answers.misfit.empty()) {
    const bool could_be_confidence = lone.score == nullptr || lone.score->hints.confidence ||
                                     lone.truth.labels.classes.size() > 2;
    if (clues.prediction == nullptr && (named || (scores_alone && !could_be_confidence)))
      return ReadScoreAlone(WithoutPrediction(lone), named);
    clues.Stop(
        fmt::format("in {}, {}", clues.Describe({lone.prediction}), lone.answers.misfit),
        fmt::format(
            "Spell them alike with --rename OLD=NEW. Where one side numbers the classes, list them "
            "with --classes.{}{}",
            could_be_confidence
                ? ""
                : " To measure the score alone, name it with --scores and leave out --prediction.",
            clues.label == nullptr ? " If the truth is another column, name it with --label." : ""),
        "rename");
  }
  if (lone.score == nullptr) return AsPredictionsAlone(lone);
  bool is_settled = true;
  const ScoreOwner owner =
      named ? ScoreOwner{named}
            : Adopt(FindScoreOwner(clues, lone.truth, *lone.score, lone.answers), is_settled);
  // A raw score gives no answer of its own.
  const bool drops_prediction =
      owner.name && scores_alone && clues.options.score_kind != ScoreKind::kRaw;
  Finding<Roles> roles =
      !owner.name ? AsConfidence(lone)
                  : AsClassScore(drops_prediction ? WithoutPrediction(lone) : lone, *owner.name);
  roles.value.rests_on_cut =
      owner.by_cut && !drops_prediction && lone.score->lowest >= clues.even_score();
  roles.is_settled &= is_settled;
  return roles;
}

// Beside a prediction, a column such as `correct` says whether that was right, so the score must be
// the confidence in it.
Roles AsJudgedPrediction(const LoneScore& lone, bool score_names_class) {
  const Clues& clues = lone.clues;
  const ColumnFacts& correct = *lone.truth.columns.front();
  if (lone.score != nullptr && !lone.score->hints.confidence) {
    const FoundTruth none{.labels = {.rows = std::vector<int32_t>(clues.sample.rows(), -1)}};
    const Answers answers = JoinAnswers(clues, none, clues.sample.Labels(*lone.prediction)).value;
    if (score_names_class || (lone.score->lowest < clues.even_score() &&
                              FindScoreOwner(clues, none, *lone.score, answers).value.name))
      FailNoTrueClass(clues, correct);
  }
  return AsCorrectness(WithoutPrediction(lone), &correct);
}

}  // namespace

Finding<Roles> FindLoneScoreRoles(Clues clues, const FoundTruth& truth, const ClassScores& found) {
  bool is_settled = true;
  const auto settle = [&is_settled](Finding<Roles> roles) {
    roles.is_settled &= is_settled;
    return roles;
  };
  LoneScore lone{.clues = clues,
                 .truth = truth,
                 .answers = {.classes = truth.labels.classes},
                 .form = found.form};
  if (!found.columns.empty()) lone.score = found.columns.front();
  if (found.form == ScoreForm::kTopEntry) {
    lone.answers =
        Adopt(JoinAnswers(clues, truth, KeysAsPredictions(clues, found.classes)), is_settled);
    if (!lone.answers.misfit.empty())
      clues.Stop(lone.answers.misfit,
                 "Spell them alike with --rename OLD=NEW. Where one side numbers the classes, list "
                 "them with --classes.",
                 "rename");
    return settle(AsConfidence(lone));
  }
  const std::optional<std::string> named =
      found.classes.empty() ? std::nullopt : std::optional(found.classes.front());
  clues.Take(found.columns);
  Columns predictions = Adopt(FindPredictions(clues, truth), is_settled);
  if (predictions.size() > 1 && !clues.scores.empty() && !clues.scores.front()->hints.confidence &&
      truth.labels.classes.size() <= 2)
    predictions.clear();
  lone.prediction = TheOnePrediction(clues, predictions);
  const bool is_judged = lone.prediction != nullptr && JudgesThePrediction(clues, truth);
  clues.Take({lone.prediction});
  if (lone.score == nullptr)
    lone.score = Adopt(FindLoneScore(clues, truth, lone.prediction), is_settled);
  clues.Take({lone.score});
  if (lone.score != nullptr) RefuseLogarithmsAsLogits(clues, *lone.score);
  if (lone.prediction != nullptr) {
    lone.answers =
        Adopt(JoinAnswers(clues, truth, clues.sample.Labels(*lone.prediction, truth.ignored)),
              is_settled);
  }
  if (is_judged) return {AsJudgedPrediction(lone, named.has_value()), false};
  if (lone.prediction != nullptr) return settle(ReadBesidePrediction(lone, named));
  if (const ColumnFacts* correct = Adopt(FindCorrectness(lone, named.has_value()), is_settled))
    return settle({AsCorrectness(lone, correct)});
  return settle(ReadScoreAlone(lone, named));
}

}  // namespace neural::io
