#include "predictions/guess/prediction_column.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "predictions/guess/score_cut.h"

namespace neural::io {
namespace {

// Where the labels are codes such as 3.1 and 4a, a model may predict only those that look like
// fractions.
bool HoldsCodesOf(const Clues& clues, const ColumnFacts& column, const LabelColumn& labels) {
  if (!column.holds_fractions() || !labels.has_words ||
      !clues.sample.HasFewLabels(column, labels.classes.size()))
    return false;
  return std::ranges::all_of(
      clues.sample.Labels(column).classes.names(),
      [&](const std::string& code) { return labels.classes.Find(code) >= 0; });
}

bool CouldBePrediction(const Clues& clues, const FoundTruth& truth, const ColumnFacts& column,
                       bool has_other_score) {
  const bool is_the_score = !clues.are_probabilities() && !has_other_score && column.is_numeric();
  // Among words, a column of nothing but None is a model that always says so.
  const bool has_values = !column.is_blank() || truth.labels.has_words;
  return (column.holds_classes() && has_values && !is_the_score) ||
         HoldsCodesOf(clues, column, truth.labels);
}

bool HasScoreWithFractions(const Clues& clues) {
  return !clues.scores.empty() ||
         !clues
              .Free([](const ColumnFacts& column) {
                return (column.holds_fractions() || column.is_list()) && !column.hints.other;
              })
              .empty();
}

// R numbers the classes of a factor from 1, so its answers are 1 and 2 where the labels are 0
// and 1.
bool AreNumberedOneOff(const LabelColumn& labels, const LabelColumn& predicted) {
  const auto numbers_of = [](const LabelColumn& column) {
    std::vector<double> numbers;
    for (const std::string& name : column.classes.names())
      numbers.push_back(WholeTextAsNumber(name).value_or(kNoNumber));
    const bool all =
        std::ranges::all_of(numbers, [](double number) { return number == std::floor(number); });
    return all ? numbers : std::vector<double>{};
  };
  const std::vector<double> ours = numbers_of(labels);
  const std::vector<double> theirs = numbers_of(predicted);
  if (ours.size() < 2 || theirs.size() < 2) return false;
  const double shift = std::ranges::min(theirs) - std::ranges::min(ours);
  if (std::abs(shift) != 1 || std::ranges::max(theirs) - std::ranges::max(ours) != shift)
    return false;
  int64_t gain = 0;
  for (size_t row = 0; row < predicted.rows.size(); ++row) {
    if (labels.rows[row] < 0 || predicted.rows[row] < 0) continue;
    const double difference = theirs[predicted.rows[row]] - ours[labels.rows[row]];
    gain += (difference == shift ? 1 : 0) - (difference == 0 ? 1 : 0);
  }
  return gain > 0;
}

// Whether the predictions keep their spelling: see LabelAt.
bool ArePredictionsAmongWords(const FoundTruth& truth, const LabelColumn& predicted) {
  if (truth.labels.classes.size() == 0) return predicted.has_words || truth.labels.has_words;
  const auto is_respelled = [](const std::string& name) { return CanonicalLabel(name) != name; };
  return truth.labels.has_words &&
         (predicted.has_words || std::ranges::any_of(truth.labels.classes.names(), is_respelled));
}

// `predict` and `apply` write the class that was asked about, whatever the model would answer.
bool NamesTheViewedClass(const Clues& clues, const LabelColumn& predicted) {
  return predicted.classes.size() == 1 && !clues
                                               .Free([](const ColumnFacts& column) {
                                                 return column.name() == "accepted" ||
                                                        column.name() == "decision";
                                               })
                                               .empty();
}

}  // namespace

Columns NamedPredictions(const Clues& clues, const FoundTruth& truth) {
  const bool has_score = HasScoreWithFractions(clues);
  return clues.Free([&](const ColumnFacts& column) {
    return column.hints.prediction && (!column.hints.score || !column.is_numeric()) &&
           CouldBePrediction(clues, truth, column, has_score);
  });
}

bool HoldsClassesOf(const Clues& clues, const ColumnFacts& column, const LabelColumn& labels) {
  if (!column.holds_classes() || !clues.sample.HasFewLabels(column, 2 * labels.classes.size() + 2))
    return false;
  const ClassTable other = clues.sample.Labels(column).classes;
  const size_t shared = std::ranges::count_if(other.names(), [&](const std::string& label) {
    return labels.classes.FindLoosely(WithoutLabelPrefix(label)) >= 0;
  });
  return 2 * shared > other.size();
}

Finding<Columns> FindPredictions(const Clues& clues, const FoundTruth& truth) {
  if (clues.prediction != nullptr) return {{clues.prediction}};
  Columns found = NamedPredictions(clues, truth);
  if (truth.columns.size() == 1) PreferSameModel(found, *truth.columns.front());
  if (clues.scores.size() == 1) PreferSameModel(found, *clues.scores.front());
  if (SayTheSame(clues.sample, found)) {
    Prefer(found,
           [&](const ColumnFacts& column) { return HoldsClassesOf(clues, column, truth.labels); });
    return {{found.front()}, false};  // Later rows may tell them apart.
  }
  // Sorted by score, a file may begin with thousands of zeros.
  const auto could_be_score = [&](const ColumnFacts* column) {
    return clues.CouldBeScore(*column);
  };
  if (!found.empty()) return {found, std::ranges::none_of(found, could_be_score)};

  // Beside a truth that a flag names, a `label` with other values is the model's answer.
  const bool has_score = HasScoreWithFractions(clues);
  const bool truth_is_elsewhere =
      clues.options.label || clues.options.labels_file || truth.columns.empty();
  const Columns possible = clues.Free([&](const ColumnFacts& column) {
    const std::string name = NameKey(column.name());
    return (!clues.has_names || (truth_is_elsewhere && (name == "label" || name == "class"))) &&
           CouldBePrediction(clues, truth, column, has_score);
  });
  for (const ColumnFacts* column : possible) {
    const bool fits =
        truth.columns.empty() ? clues.has_names : HoldsClassesOf(clues, *column, truth.labels);
    if (fits && !(clues.has_names && !truth.columns.empty() &&
                  clues.sample.Labels(*column, truth.ignored) == truth.labels))
      found.push_back(column);
  }
  return {found, found.empty() && (clues.has_names || possible.empty())};
}

const ColumnFacts* TheOnePrediction(const Clues& clues, const Columns& found) {
  if (found.size() > 1) {
    clues.Stop(fmt::format("{} could each be the prediction", clues.Describe(found)),
               fmt::format("Name one, as in --prediction {}.{}", Quoted(found.front()->name()),
                           AdviceIfTags(found)),
               "prediction");
  }
  return found.empty() ? nullptr : found.front();
}

LabelColumn KeysAsPredictions(const Clues& clues, std::span<const std::string> keys) {
  LabelColumn predicted;
  for (const std::string& key : keys) predicted.classes.Add(Renamed(key, clues.options.renames));
  predicted.has_words = std::ranges::any_of(predicted.classes.names(), IsWord);
  return predicted;
}

Finding<Answers> JoinAnswers(const Clues& clues, const FoundTruth& truth,
                             const LabelColumn& predicted) {
  const ClassTable& labels = truth.labels.classes;
  const std::vector<std::string>& given = clues.given_classes;
  Answers answers{.classes = labels};
  LabelRules& rules = answers.rules;
  rules.numbered_predictions =
      !truth.labels.has_words && (labels.size() > 0 || !truth.columns.empty());
  rules.predictions_among_words = ArePredictionsAmongWords(truth, predicted);

  std::vector<std::string> names;
  for (const std::string& spelled : predicted.classes.names()) {
    std::string name(rules.numbered_predictions ? WithoutLabelPrefix(spelled) : spelled);
    if (!rules.predictions_among_words) name = CanonicalLabel(name);
    // Where one side numbers the given classes, the other's spelling counts.
    if (AreAllWords(given) && truth.labels.has_words) {
      if (const int32_t index = LabelAsIndex(name, given.size()); index >= 0) name = given[index];
    } else if (const int32_t index = AreAllWords(given) && labels.size() > 0
                                         ? ClassTable(given).FindLoosely(name)
                                         : -1;
               index >= 0) {
      name = std::to_string(index);
    }
    names.push_back(std::move(name));
  }
  const auto is_boolean = [](const std::string& name) { return ParseBoolean(name).has_value(); };
  const bool disjoint =
      labels.size() > 0 && !names.empty() &&
      std::ranges::none_of(names, [&](const std::string& name) { return labels.Find(name) >= 0; });
  // As where the labels are true and false, and the predictions 1 and 0.
  rules.match_loosely = disjoint && labels.size() <= 2 &&
                        std::ranges::all_of(labels.names(), is_boolean) &&
                        std::ranges::all_of(names, is_boolean);
  if (rules.match_loosely) answers.classes.Add(OppositeOf(labels.names().front()));
  std::vector<int32_t> joined;
  joined.reserve(names.size());
  for (const std::string& name : names)
    joined.push_back(rules.match_loosely ? answers.classes.FindLoosely(name)
                                         : answers.classes.Add(name));
  for (const int32_t row : predicted.rows) answers.rows.push_back(row < 0 ? -1 : joined[row]);
  rules.words_are_classes = std::ranges::any_of(answers.classes.names(), IsWord);

  const bool is_in_doubt =
      given.empty() && !rules.match_loosely && clues.options.truth == Truth::kRequired;
  // With --classes alone such a prediction is an error, but an open set would count all as wrong.
  const bool opens_all = clues.options.open_set && clues.options.truth == Truth::kRequired &&
                         !given.empty() && NoneIsAClass(names, KnownClasses(given, true));
  if (disjoint && (opens_all || (is_in_doubt && answers.classes.size() > 2))) {
    answers.misfit = "no prediction is among the labels";
  } else if (is_in_doubt && AreNumberedOneOff(truth.labels, predicted)) {
    answers.misfit = "the predictions seem to number the classes otherwise than the labels do";
  }
  if (!answers.misfit.empty())
    answers.misfit +=
        fmt::format(": {} against {}", ListOfNames(names), ListOfNames(labels.names()));
  const bool is_settled =
      !(is_in_doubt && disjoint) && answers.misfit.empty() && !predicted.has_merged_spellings;
  return {std::move(answers), is_settled};
}

Finding<const ColumnFacts*> FindSavedAnswer(const Clues& clues, const FoundTruth& truth,
                                            const Columns& scores, const LabelRules& rules) {
  if (clues.prediction != nullptr) return {clues.prediction};
  if (!clues.options.scores.empty()) return {nullptr};
  const ClassMatcher classes(rules);
  Columns fitting;
  Columns strange;
  for (const ColumnFacts* column : FindPredictions(clues, truth).value) {
    if (column->is_blank() || !clues.sample.HasFewLabels(*column, 2 * rules.classes.size() + 2))
      continue;
    const LabelColumn predicted = clues.sample.Labels(*column, truth.ignored);
    if (NamesTheViewedClass(clues, predicted)) continue;
    const size_t known = std::ranges::count_if(
        predicted.classes.names(),
        [&](const std::string& name) { return classes.Find(classes.AsLabel(name)) >= 0; });
    const bool fits = predicted.has_words ? 2 * known >= predicted.classes.size()
                                          : known == predicted.classes.size();
    // Under other names or numbers, it may still say just what the scores say.
    const bool follows =
        predicted.classes.size() > 1 && FollowsFromScores(clues.sample, scores, predicted);
    if (follows && !fits) return {nullptr, false};
    if (follows) fitting.clear();
    (fits ? fitting : strange).push_back(column);
    if (follows) break;
  }
  PreferSameModel(fitting, *scores.front());
  constexpr const char* kOrScoresAlone = " To measure the scores alone, name them with --scores.";
  if (fitting.size() > 1) {
    clues.Stop(fmt::format("{} could each be the prediction", clues.Describe(fitting)),
               std::string("Name one with --prediction.") + kOrScoresAlone, "prediction");
  }
  std::erase_if(strange, [&](const ColumnFacts* column) {
    return clues.sample.HasFewLabels(*column, 1) ||
           !clues.sample.HasFewLabels(*column, rules.classes.size()) ||
           !OwnWordsOf(column->name()).empty();
  });
  if (fitting.empty() && !strange.empty()) {
    clues.Stop(fmt::format("{} seems to hold the model's answers, but {} are not the classes {}",
                           clues.Describe({strange.front()}),
                           ListOfNames(clues.sample.Labels(*strange.front()).classes.names()),
                           ListOfNames(rules.classes)),
               std::string("Spell them alike with --rename OLD=NEW, or where they are positions, "
                           "list the classes with --classes.") +
                   kOrScoresAlone,
               "rename");
  }
  return {fitting.empty() ? nullptr : fitting.front()};
}

}  // namespace neural::io
