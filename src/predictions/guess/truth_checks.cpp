#include "predictions/guess/truth_checks.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "predictions/guess/prediction_column.h"
#include "predictions/guess/score_cut.h"

namespace neural::io {
namespace {

// Other columns that hold the classes of the truth, and agree with it more often than chance would
// have it, but not always.
Columns RivalsOf(const Clues& clues, const FoundTruth& truth) {
  const LabelColumn& ours = truth.labels;
  return clues.Free([&](const ColumnFacts& column) {
    const NameHints& hints = column.hints;
    if (hints.prediction || hints.score || hints.other || hints.correct ||
        !HoldsClassesOf(clues, column, ours))
      return false;
    const LabelColumn theirs = clues.sample.Labels(column, truth.ignored);
    std::vector<double> our_rows(ours.classes.size());
    std::vector<double> their_rows(ours.classes.size());
    std::vector<int32_t> as_ours;
    for (const std::string& name : theirs.classes.names())
      as_ours.push_back(ours.classes.FindLoosely(name));
    double rows = 0;
    double same = 0;
    for (size_t row = 0; row < ours.rows.size(); ++row) {
      if (ours.rows[row] < 0 || theirs.rows[row] < 0) continue;
      const int32_t other = as_ours[theirs.rows[row]];
      ++rows;
      ++our_rows[ours.rows[row]];
      if (other >= 0) ++their_rows[other];
      if (other == ours.rows[row]) ++same;
    }
    double by_chance = 0;
    for (size_t i = 0; i < our_rows.size(); ++i) by_chance += our_rows[i] * their_rows[i] / rows;
    return same < rows && same - by_chance > 0.2 * (rows - by_chance);
  });
}

// PyCaret and Hugging Face's pipelines call the model's answer "label".
bool LooksLikeAnAnswer(const Clues& clues, const FoundTruth& truth) {
  const std::string name = NameKey(truth.columns.front()->name());
  if (name != "label" && name != "labels" && name != "class" && name != "category") return false;
  Columns scores = clues.scores;
  if (scores.empty())
    scores = clues.PreferScoreKind(clues.Free(
        [](const ColumnFacts& column) { return column.hints.score && !column.holds_classes(); }));
  if (scores.empty()) return false;
  const bool is_lone = scores.size() == 1 && !scores.front()->is_list();
  // The confidence in one of two classes is never under a half.
  if (is_lone && clues.are_probabilities() &&
      (scores.front()->lowest >= 0.5 || truth.labels.classes.size() > 2))
    return true;
  constexpr size_t kFewestToTell = 8;
  return clues.sample.rows() >= kFewestToTell &&
         FollowsFromScores(clues.sample, scores, truth.labels);
}

// Such as "category", where the predictions are "A" to "D".
void CheckAgainstPrediction(const Clues& clues, const FoundTruth& truth,
                            const ColumnFacts& prediction) {
  if (!truth.labels.has_words || !clues.given_classes.empty() ||
      clues.sample.HasDistinctWords(prediction))
    return;
  const LabelColumn predicted = clues.sample.Labels(prediction, truth.ignored);
  const auto is_label = [&](const std::string& name) {
    return truth.labels.classes.FindLoosely(name) >= 0;
  };
  const auto is_numbered = [](const std::string& name) { return WithoutLabelPrefix(name) != name; };
  const std::vector<std::string>& names = predicted.classes.names();
  if (!predicted.has_words || std::ranges::any_of(names, is_label) ||
      std::ranges::any_of(names, is_numbered) || names.size() + truth.labels.classes.size() <= 2) {
    return;
  }
  const Columns better = clues.Free([&](const ColumnFacts& column) {
    return &column != &prediction && !column.hints.prediction &&
           HoldsClassesOf(clues, column, predicted);
  });
  clues.Stop(fmt::format(
                 "{} was taken for the truth, but no prediction is among the labels: {} against {}",
                 clues.Describe(truth.columns), ListOfNames(names),
                 ListOfNames(truth.labels.classes.names())),
             better.empty()
                 ? "Name the truth with --label, or spell the classes alike with --rename OLD=NEW."
                 : fmt::format("Name the truth, as in --label {}.", Quoted(better.front()->name())),
             "label");
}

}  // namespace

bool JudgesThePrediction(const Clues& clues, const FoundTruth& truth) {
  if (truth.columns.size() != 1) return false;
  const ColumnFacts& column = *truth.columns.front();
  const bool is_answer_key =
      NamesAnswerKey(column) && NameKey(column.name()).starts_with("correct");
  if (is_answer_key || !SaysRightOrWrong(clues, column)) return false;
  const Columns predictions = FindPredictions(clues, truth).value;
  return !predictions.empty() &&
         (clues.label == nullptr || !HoldsClassesOf(clues, *predictions.front(), truth.labels));
}

void FailNoTrueClass(const Clues& clues, const ColumnFacts& correct) {
  clues.Stop(fmt::format("{} says whether the prediction was right, but the scores are of classes",
                         clues.Describe({&correct})),
             "Name the true class with --label, or measure the predictions alone with --no-scores.",
             "label");
}

void CheckGuessedTruth(const Clues& clues, const FoundTruth& truth) {
  if (clues.label != nullptr || truth.columns.size() != 1 || !truth.one_hot_classes.empty() ||
      !clues.has_names)
    return;
  if (JudgesThePrediction(clues, truth)) return;
  const Columns predictions =
      clues.prediction != nullptr ? Columns{clues.prediction} : NamedPredictions(clues, truth);
  if (predictions.size() == 1) CheckAgainstPrediction(clues, truth, *predictions.front());
  if (clues.options.labels_file) return;

  const bool may_be_answer = predictions.empty() && LooksLikeAnAnswer(clues, truth);
  const bool is_weakly_named =
      !truth.columns.front()->hints.truth && NameKey(truth.columns.front()->name()) != "y";
  if (!may_be_answer && !is_weakly_named) return;
  Columns rivals = RivalsOf(clues, truth);
  // Many columns hold 0 and 1, so among numbers only a column that is named like a truth is a
  // rival.
  if (!may_be_answer && !truth.labels.has_words)
    std::erase_if(rivals, [](const ColumnFacts* rival) { return !NamesAnswerKey(*rival); });
  if (rivals.empty()) return;
  clues.Stop(fmt::format("{} could be the truth as well as {}{}", clues.Describe({rivals.front()}),
                         clues.Describe(truth.columns),
                         may_be_answer ? ", which looks like the model's answer" : ""),
             fmt::format("Say which, as in --label {}.", Quoted(rivals.front()->name())), "label");
}

}  // namespace neural::io
