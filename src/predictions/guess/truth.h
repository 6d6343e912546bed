#pragma once

#include <string>
#include <vector>

#include "predictions/guess/clues.h"
#include "predictions/guess/finding.h"
#include "predictions/labels/truth_columns.h"

namespace neural::io {

struct FoundTruth {
  Columns columns;  // Empty where the rows have no labels, and need none.
  std::vector<std::string> one_hot_classes;
  LabelColumn labels;         // Without those of --ignore-label.
  std::vector<bool> ignored;  // For each row, whether it has such a label. Empty if none has.
  std::string clause;         // For the note.
  Renames renames;

  TruthColumns Refs() const;
};

// Which column holds the true classes: by --label, by its name, or else by its values.
Finding<FoundTruth> FindTruth(const Clues& clues);

// Whether each of the column's values has a score column of its own name. Such values are classes,
// even if they look like fractions or lists.
bool LabelsNameColumns(const Clues& clues, const ColumnFacts& column);

// Whether its name has a word such as "answer", as an answer key's has.
bool NamesAnswerKey(const ColumnFacts& column);

// Whether it is a column such as `correct`, which says of each answer whether it was right.
bool SaysRightOrWrong(const Clues& clues, const ColumnFacts& column);

// A sentence that names --multilabel, if all the columns hold 0 and 1. Else empty.
std::string AdviceIfTags(const Columns& columns);

// Whether there are several columns, and all give the same classes under other names.
bool SayTheSame(const Sample& sample, const Columns& columns);

}  // namespace neural::io
