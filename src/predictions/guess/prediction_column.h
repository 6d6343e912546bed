#pragma once

#include <span>
#include <string>
#include <vector>

#include "predictions/guess/truth.h"
#include "predictions/labels/class_matcher.h"

namespace neural::io {

// The free columns that are named as predictions and hold classes.
Columns NamedPredictions(const Clues& clues, const FoundTruth& truth);

// Whether most of the column's few distinct values are classes of `labels`.
bool HoldsClassesOf(const Clues& clues, const ColumnFacts& column, const LabelColumn& labels);

// All columns that could be the prediction: that of --prediction, those named so, or failing
// those the ones that their values give away.
Finding<Columns> FindPredictions(const Clues& clues, const FoundTruth& truth);

// Throws Undecided for several. Null for none.
const ColumnFacts* TheOnePrediction(const Clues& clues, const Columns& found);

// What a model answered, in terms of the labels.
struct Answers {
  ClassTable classes;         // Those of the labels, then those that only the predictions have.
  std::vector<int32_t> rows;  // Indices into them; -1 where missing.
  LabelRules rules;           // How the two are spelled. Nothing of the classes yet.
  // Why the two do not seem to mean the same classes. Empty if they do.
  std::string misfit;
};

// The keys of lists of the best entries, as the classes that a model predicts.
LabelColumn KeysAsPredictions(const Clues& clues, std::span<const std::string> keys);

// Joins the classes of the two, minding that they may be spelled or numbered in another way.
Finding<Answers> JoinAnswers(const Clues& clues, const FoundTruth& truth,
                             const LabelColumn& predicted);

// Beside a score for each class: the column that holds the model's own answer, or null where the
// scores give it.
Finding<const ColumnFacts*> FindSavedAnswer(const Clues& clues, const FoundTruth& truth,
                                            const Columns& scores, const LabelRules& rules);

}  // namespace neural::io
