#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "neural/io/prediction_reader.h"
#include "predictions/labels/class_matcher.h"
#include "predictions/labels/tag_cells.h"
#include "predictions/labels/truth_columns.h"

namespace neural::io {

// What Python calls an array of scores that it puts in a table. A policy does not store it.
inline constexpr std::string_view kUnnamedScores = "scores=";

// Where a row's scores stand.
enum class ScoreForm {
  kColumns,   // A number in each of the score columns, of which there may be none.
  kList,      // A list in one column.
  kMap,       // A list with keys in one column.
  kTopEntry,  // The same, but only of the likeliest classes: the best is the prediction.
};

// A schema, bound to the columns of one input.
struct Roles {
  Layout layout = Layout::kNoScores;
  TruthColumns truth;
  LabelRules labels;

  std::vector<ColumnRef> scores;
  ScoreForm score_form = ScoreForm::kColumns;
  size_t score_count = 0;  // In a row.
  ScoreType score_type = ScoreType::kFloat64;
  std::vector<std::string> score_keys;  // With kMap, in the order of the classes.
  // Around the class in the names of the score columns, in lower case, where they name classes.
  std::optional<std::pair<std::string, std::string>> score_affixes;

  std::optional<ColumnRef> prediction;
  bool rests_on_cut = false;      // Later rows must keep to the ScoreCut.
  bool turns_confidence = false;  // It becomes the score of labels.scored_class.

  // Of a language model, whose answers are in `prediction`.
  struct Replies {
    ReplyRule rule;
    ColumnRef outcome;
    ColumnRef model;
  };
  std::optional<Replies> replies;

  std::optional<ColumnRef> weight;
  std::optional<ColumnRef> unusual;
  struct Slicing {
    ColumnRef column;
    bool among_words = false;  // See LabelAt.
  };
  std::vector<Slicing> by;
  std::optional<TagCells> tags;  // Of multilabel rows, in place of `truth`.
  std::optional<TagCells> predicted_tags;
  std::optional<ColumnRef> id;
  std::vector<ColumnRef> kept;

  std::vector<std::string> clauses;  // Of the note that says all this.

  // Without the classes and slices, which rows may add to.
  PredictionSchema Schema(const InputOptions& options) const;
  // The columns that are read as values.
  std::vector<ColumnRef> Columns() const;
};

}  // namespace neural::io
