#include "predictions/stored_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/score_checks.h"
#include "core/text.h"
#include "predictions/guess/name_patterns.h"

namespace neural::io {
namespace {

bool HoldEveryScore(const Columns& columns, const PredictionSchema& stored) {
  const bool is_list = columns.size() == 1 && columns.front()->is_list();
  return is_list || columns.size() == ScoresInRow(stored);
}

// Where the columns have no names: the one list, or the numbers, if there are just as many.
Columns ScoresByShape(const Clues& clues, const PredictionSchema& stored) {
  using Test = bool (*)(const ColumnFacts&);
  for (const Test test : std::initializer_list<Test>{
           [](const ColumnFacts& column) { return column.is_list(); },
           [](const ColumnFacts& column) { return column.holds_fractions(); },
           [](const ColumnFacts& column) { return column.is_numeric(); }}) {
    if (Columns found = clues.Free(test); HoldEveryScore(found, stored)) return found;
  }
  return {};
}

// Where the schema has no names: the columns that are named after its classes, or as scores.
Columns ScoresByOwnNames(const Clues& clues, const PredictionSchema& stored) {
  const Columns numbers = clues.Free([](const ColumnFacts& column) { return column.is_numeric(); });
  const bool is_lone = stored.layout != Layout::kScorePerClass;
  const std::span<const std::string> classes = stored.classes;
  const ClassTable scored(
      stored.layout == Layout::kOneScore ? classes.subspan(stored.scored_class, 1) : classes);
  std::vector<Columns> sets;
  Columns leaders;
  for (const NamePattern& pattern : FindNamePatterns(NamesOf(numbers), scored)) {
    if (pattern.labels < scored.size() || !(pattern.is_bare() || pattern.speaks_of_scores()))
      continue;
    Columns set;
    for (const NamePattern::Member& member : pattern.members) {
      if (member.is_label) set.push_back(numbers[member.position]);
    }
    if (std::ranges::count(leaders, set.front()) > 0) continue;
    leaders.push_back(set.front());
    sets.push_back(std::move(set));
  }
  if (const Columns chosen = clues.PreferScoreKind(leaders); chosen.size() == 1)
    return sets[std::ranges::find(leaders, chosen.front()) - leaders.begin()];
  if (!sets.empty()) return {};
  const Columns named = clues.PreferScoreKind(clues.Free([](const ColumnFacts& column) {
    return column.hints.score && !column.hints.other && (column.is_list() || column.is_numeric());
  }));
  // One that has a word of its own, as credit_score has, may be the score of anything.
  const bool is_plain =
      !is_lone || (named.size() == 1 && OwnWordsOf(named.front()->name()).empty());
  return is_plain && HoldEveryScore(named, stored) ? named : Columns();
}

}  // namespace

Columns FindStoredScores(const Clues& clues, const PredictionSchema& stored) {
  if (!clues.scores.empty()) return clues.scores;
  Columns found;
  std::vector<std::string> absent;
  for (const std::string& name : stored.score_columns) {
    found.push_back(clues.Named(name));
    if (found.back() == nullptr) absent.push_back(name);
  }
  // Columns without a header are called 1, 2, 3.
  const bool has_stored_names = !AreAllDigits(stored.score_columns);
  if (absent.empty() && clues.sample.first().table.has_names &&
      (has_stored_names || HoldEveryScore(found, stored)))
    return found;
  if (has_stored_names && clues.has_names) {
    clues.Stop(fmt::format("there is no column {}, which the policy has its scores from",
                           ListOfNames(absent)),
               "Give the predictions of the same model. If its scores have other names now, give "
               "those with --scores.",
               "scores");
  }
  found = clues.has_names ? ScoresByOwnNames(clues, stored) : ScoresByShape(clues, stored);
  if (!found.empty()) return found;
  clues.Stop(stored.layout == Layout::kScorePerClass
                 ? "no columns hold a score for each of " + ListOfNames(stored.classes)
                 : std::string("it is not clear which column holds the score"),
             "Give the predictions of the same model, or name its scores with --scores.", "scores");
}

const ColumnFacts& FindStoredPrediction(const Clues& clues, const PredictionSchema& stored) {
  if (clues.prediction != nullptr) return *clues.prediction;
  const std::optional<std::string>& name = stored.prediction_column;
  if (const ColumnFacts* column = name ? clues.Named(*name) : nullptr) return *column;
  if (name && clues.has_names && !AreAllDigits({&*name, 1})) {
    clues.Stop(fmt::format("there is no column {}, which the policy has its prediction from",
                           Quoted(*name)),
               "If it has another name now, give that with --prediction.", "prediction");
  }
  const Columns found = clues.Free([&](const ColumnFacts& column) {
    return column.holds_classes() && (column.hints.prediction || !clues.has_names);
  });
  if (found.size() != 1)
    clues.Stop("no column holds the prediction", "Name it with --prediction.", "prediction");
  return *found.front();
}

}  // namespace neural::io
