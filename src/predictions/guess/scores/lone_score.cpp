#include "predictions/guess/scores/lone_score.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "predictions/guess/score_cut.h"
#include "predictions/labels/usual_positive.h"

namespace neural::io {
namespace {

// As in the results of language models, whose "score" is 1 for a right answer.
bool SaysWhoWasRight(const Clues& clues, const FoundTruth& truth, const ColumnFacts& column,
                     const ColumnFacts& prediction) {
  if (column.has_fractions || !column.in_unit_range() || column.lowest == column.highest ||
      truth.columns.empty())
    return false;
  const std::vector<int32_t> predicted =
      JoinAnswers(clues, truth, clues.sample.Labels(prediction, truth.ignored)).value.rows;
  const std::vector<double> numbers = clues.sample.Numbers(column);
  for (size_t row = 0; row < numbers.size(); ++row) {
    const int32_t label = truth.labels.rows[row];
    if (label >= 0 && numbers[row] == (label == predicted[row] ? 0 : 1)) return false;
  }
  return true;
}

// Whether a column that is named only as a prediction is the score that goes with `prediction`,
// and not another model's classes or another kind of output, as regression_pred beside class_pred.
bool IsScoreOfSameModel(const ColumnFacts& column, const ColumnFacts& prediction) {
  const std::vector<std::string> ours = OwnWordsOf(column.name());
  const std::vector<std::string> theirs = OwnWordsOf(prediction.name());
  const auto is_plain = [](const std::string& word) {
    return word == "binary" || word == "raw" || word == "final";
  };
  return column.has_fractions &&
         (std::ranges::all_of(ours, is_plain) || std::ranges::all_of(theirs, is_plain) ||
          std::ranges::find_first_of(ours, theirs) != ours.end());
}

// Such as a shopper's review_score, from 1 to 5, beside the prediction of something else.
bool IsAnInput(const Clues& clues, const ColumnFacts& column, const ColumnFacts& prediction) {
  const std::vector<std::string> ours = OwnWordsOf(column.name());
  return clues.are_probabilities() && !column.in_unit_range() && !ours.empty() &&
         !column.hints.prediction &&
         std::ranges::find_first_of(ours, OwnWordsOf(prediction.name())) == ours.end();
}

// Such as urgency_confidence, where topic_pred is measured and urgency_pred stands beside it.
bool IsScoreOfOtherPrediction(const Clues& clues, const ColumnFacts& column,
                              const ColumnFacts& prediction) {
  const std::vector<std::string> ours = OwnWordsOf(column.name());
  const auto shares_name = [&](const ColumnFacts& other) {
    return std::ranges::find_first_of(ours, OwnWordsOf(other.name())) != ours.end();
  };
  const auto is_its_prediction = [&](const ColumnFacts& other) {
    return other.hints.prediction && !other.hints.score && other.holds_classes() &&
           shares_name(other);
  };
  return !OwnWordsOf(prediction.name()).empty() && !shares_name(prediction) &&
         !clues.Free(is_its_prediction).empty();
}

// A confidence in one of two classes is at least a half. So a score that is mostly under a half
// where `owner` is not predicted, and higher where it is, is that class's own.
bool RisesWithPrediction(std::span<const double> scores, std::span<const int32_t> predicted,
                         int32_t owner, double half) {
  std::array<double, 2> rows{};
  std::array<double, 2> sums{};
  double under_half = 0;
  for (size_t row = 0; row < scores.size(); ++row) {
    if (predicted[row] < 0 || !std::isfinite(scores[row])) continue;
    const size_t side = predicted[row] == owner ? 1 : 0;
    ++rows[side];
    sums[side] += scores[row];
    if (side == 0 && scores[row] < half) ++under_half;
  }
  return 2 * under_half > rows[0] && sums[1] * rows[0] > sums[0] * rows[1];
}

}  // namespace

Finding<const ColumnFacts*> FindLoneScore(const Clues& clues, const FoundTruth& truth,
                                          const ColumnFacts* prediction) {
  if (!clues.scores.empty()) return {clues.scores.front()};
  if (clues.options.no_scores) return {nullptr};
  bool is_settled = true;
  Columns found = clues.Free([&](const ColumnFacts& column) {
    if (column.hints.other) return false;
    if (column.hints.score) {
      return !column.is_list() && (column.numbers > 0 || column.texts == 0) &&
             (prediction == nullptr || !(IsAnInput(clues, column, *prediction) ||
                                         IsScoreOfOtherPrediction(clues, column, *prediction) ||
                                         SaysWhoWasRight(clues, truth, column, *prediction)));
    }
    return column.hints.prediction && column.numbers > 0 && clues.CouldBeScore(column) &&
           (prediction == nullptr || IsScoreOfSameModel(column, *prediction));
  });
  if (found.empty() && (prediction == nullptr || !clues.has_names)) {
    const bool any_number = !clues.has_names && !clues.are_probabilities();
    found = clues.Free([any_number](const ColumnFacts& column) {
      return !column.hints.other &&
             (column.holds_fractions() || (any_number && column.is_numeric()));
    });
    is_settled = clues.Free(std::mem_fn(&ColumnFacts::is_numeric)).size() == 1;
  }
  found = clues.PreferScoreKind(found);
  if (prediction != nullptr) PreferSameModel(found, *prediction);
  if (truth.columns.size() == 1) PreferSameModel(found, *truth.columns.front());
  if (found.size() > 1) {
    clues.Stop(fmt::format("{} could each be the score", clues.Describe(found)),
               "Name one with --scores. If they are a score a class, name them all, and the "
               "classes with --classes.",
               "scores");
  }
  if (found.empty()) return {nullptr, is_settled};
  // Sorted by an input, a file may begin with thousands of rows in which that is 0 or 1.
  const ColumnFacts* score = found.front();
  return {score, is_settled && (score->has_fractions || OwnWordsOf(score->name()).empty())};
}

std::optional<std::string> ExpectedPositive(const Clues& clues, const FoundTruth& truth,
                                            const ClassTable& classes) {
  if (clues.options.positive) return clues.options.positive;
  const std::vector<std::string>& given = clues.given_classes;
  const bool labels_are_positions =
      AreAllWords(given) && given.size() == 2 && !truth.labels.has_words;
  return UsualPositive(given.empty() || labels_are_positions ? classes.names() : given);
}

Finding<ScoreOwner> FindScoreOwner(const Clues& clues, const FoundTruth& truth,
                                   const ColumnFacts& score, const Answers& answers) {
  if (std::max(answers.classes.size(), clues.given_classes.size()) > 2) return {};
  ClassTable classes = answers.classes;
  const std::optional<std::string> positive = ExpectedPositive(clues, truth, classes);
  if (positive && classes.size() < 2 && classes.FindLoosely(*positive) < 0) classes.Add(*positive);
  const int32_t expected = positive ? classes.FindLoosely(*positive) : -1;
  const bool could_be_confidence =
      clues.options.score_kind == ScoreKind::kProbability && score.lowest >= clues.even_score();
  const std::vector<double> scores = clues.sample.Numbers(score);
  const std::array<int32_t, 3> owners = {expected, expected == 0 ? 1 : 0, 1};
  const auto is_class = [&classes](int32_t owner) {
    return owner >= 0 && std::cmp_less(owner, classes.size());
  };
  bool any_cut_holds = false;
  for (const int32_t owner : owners) {
    const ScoreCut cut = is_class(owner) ? CutOf(scores, answers.rows, owner) : ScoreCut{1, 0};
    if (!cut.holds()) continue;
    any_cut_holds = true;
    const bool ever_predicted = std::isfinite(cut.lowest_above);
    if (could_be_confidence &&
        (owner != expected || !ever_predicted || clues.prediction != nullptr))
      continue;
    if (owner != expected && (!ever_predicted || std::isinf(cut.highest_below))) continue;
    return {{classes.names()[owner], true}, false};
  }
  // No single cut gives the predictions, as where each region has its own. The score may still rise
  // with one class.
  for (const int32_t owner : owners) {
    if (!is_class(owner) || clues.options.score_kind == ScoreKind::kRaw) continue;
    if (RisesWithPrediction(scores, answers.rows, owner, clues.even_score()))
      return {{classes.names()[owner]}, false};
  }
  return {{},
          !any_cut_holds && (could_be_confidence || clues.options.score_kind == ScoreKind::kRaw)};
}

}  // namespace neural::io
