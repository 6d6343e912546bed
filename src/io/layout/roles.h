#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/layout/chunk.h"
#include "neural/core/error.h"
#include "neural/core/predictions.h"
#include "neural/io/prediction_reader.h"

namespace neural::io {

// Where a row's scores stand.
enum class ScoreForm {
  kColumns,   // A number in each of the score columns, of which there may be none.
  kList,      // A list in one column.
  kMap,       // A list with keys in one column.
  kTopEntry,  // The same, but only of the likeliest classes: the best is the prediction.
};

// What becomes of a label that is none of Roles::classes.
enum class OtherLabels {
  kRefused,
  kAdded,
  kFirstClass,  // They are all "not X".
};

// A lone score that is one class's own, since the prediction is that class above some cut.
struct ScoreCut {
  double highest_below = -std::numeric_limits<double>::infinity();
  double lowest_above = std::numeric_limits<double>::infinity();

  void Add(double score, bool above) {
    if (above && score < lowest_above) lowest_above = score;
    if (!above && score > highest_below) highest_below = score;
  }
  // Rounded scores may tie at the cut.
  bool holds() const { return highest_below <= lowest_above; }
};

// Which column of an input means what.
struct Roles {
  Layout layout = Layout::kNoScores;

  // One column of labels, one of one-hot lists, or a one-hot column for each of `one_hot_classes`.
  std::vector<ColumnRef> truth;
  std::vector<std::string> one_hot_classes;

  std::vector<ColumnRef> scores;
  ScoreForm score_form = ScoreForm::kColumns;
  size_t score_count = 0;  // In a row.
  ScoreType score_type = ScoreType::kFloat64;
  std::vector<std::string> score_keys;  // With kMap, in the order of the classes.
  // Around the class in the names of the score columns, in lower case, where they name classes.
  std::optional<std::pair<std::string, std::string>> score_affixes;

  std::optional<ColumnRef> prediction;
  std::optional<ColumnRef> weight;
  std::optional<ColumnRef> by;

  std::vector<std::string> classes;  // Those known so far.
  bool classes_are_ordered = false;
  int32_t scored_class = 1;
  OtherLabels other_labels = OtherLabels::kAdded;
  bool loose_labels = false;           // Labels are matched by ClassTable::FindLoosely.
  bool indexed_labels = false;         // A label such as 2 may be the position of its class.
  int32_t index_of_scored_class = -1;  // Where such labels meet OtherLabels::kFirstClass.
  bool numbered_predictions = false;   // See WithoutLabelPrefix.
  bool words_are_classes = false;      // See IsMissingLabel.

  bool rests_on_cut = false;      // Later rows must keep to the ScoreCut.
  bool turns_confidence = false;  // It becomes the score of `scored_class`.

  // False where rows beyond the sample might lead to another reading, rather than just an error.
  bool is_settled = true;
  std::string note;
};

// An Error that more rows might clear up.
class Undecided : public Error {
 public:
  using Error::Error;
};

// Applies the rules of docs/input.md to the chunks, which hold at least one row.
Roles RecogniseLayout(std::span<const Chunk> chunks, const InputOptions& options);

}  // namespace neural::io
