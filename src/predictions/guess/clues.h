#pragma once

#include <algorithm>
#include <numbers>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "neural/io/prediction_reader.h"
#include "predictions/bind/roles.h"
#include "predictions/guess/sample.h"

namespace neural::io {

// The note of what was read as what should fit a line, however many classes there are.
inline constexpr size_t kMostNamesInNote = 5;

// What the rules of docs/input.md go by: some rows, the flags, and the columns that have no role
// yet.
class Clues {
 public:
  // Finds the columns that flags name, or throws Error. Both arguments must outlive this.
  Clues(const Sample& rows, const InputOptions& flags);

  const Sample& sample;
  const InputOptions& options;
  std::vector<std::string> given_classes;  // By --classes, or by the file.
  bool has_names;                          // The columns have names that may mean something.

  // What the flags name. Null or empty where they do not.
  const ColumnFacts* label = nullptr;
  Columns listed_labels;  // With --multilabel, --label may name a column for each tag.
  Columns scores;
  const ColumnFacts* prediction = nullptr;
  Columns listed_predictions;  // As listed_labels.
  const ColumnFacts* weight = nullptr;
  Columns by;
  const ColumnFacts* id = nullptr;
  Columns kept;
  const ColumnFacts* unusual = nullptr;  // As `train` and `predict` write it.

  const std::string& source() const { return sample.first().table.source; }
  bool are_probabilities() const {
    return options.score_kind == ScoreKind::kProbability && !options.logprobs;
  }
  // The score that stands for even odds.
  double even_score() const {
    return options.logprobs ? -std::numbers::ln2 : (are_probabilities() ? 0.5 : 0);
  }

  // The column of this very name, in any letter case, beside the scores. Null if there is none.
  const ColumnFacts* Named(std::string_view name) const;

  // The columns that have no role yet and pass `test`: those beside the scores, or those of the
  // file of labels.
  template <typename Test>
  Columns Free(const Test& test, bool in_label_file = false) const {
    Columns found;
    for (const ColumnFacts* column : free_) {
      if (column->ref.in_label_file() == in_label_file && test(*column)) found.push_back(column);
    }
    return found;
  }

  // Gives the columns a role. Throws Error for one whose name another has too.
  void Take(const Columns& columns);

  // Whole numbers may be scores too: 0 and 1 from a tree, or any under --logits and --raw.
  bool CouldBeScore(const ColumnFacts& column) const;
  // Of logits and probabilities side by side, those that the flags ask for.
  Columns PreferScoreKind(Columns columns) const;

  // As in: columns "a" and "b" of y.csv.
  std::string Describe(const Columns& columns) const;
  // Throws Undecided, with the name of the file.
  [[noreturn]] void Stop(std::string_view cause, const std::string& remedy,
                         std::string_view option = {}) const;

 private:
  const ColumnFacts* FindColumn(std::string_view name, bool label_file_first) const;
  const ColumnFacts* Flagged(const std::optional<std::string>& name, std::string_view flag,
                             bool label_file_first = false) const;
  // With --multilabel, a flag may list a column for each tag.
  Columns FlaggedList(const std::string& names, std::string_view flag, bool label_file_first) const;

  Columns free_;
};

// Leaves the columns that pass the test, if any does.
template <typename Test>
void Prefer(Columns& columns, const Test& test) {
  const auto fails = [&test](const ColumnFacts* column) { return !test(*column); };
  if (!std::ranges::all_of(columns, fails)) std::erase_if(columns, fails);
}

// Leaves the columns that share a word of their own with `other`, if any does: lr_proba for
// lr_pred.
void PreferSameModel(Columns& columns, const ColumnFacts& other);

// Gives `roles` these columns as its scores.
void SetScoreColumns(const Columns& columns, Roles& roles);

}  // namespace neural::io
