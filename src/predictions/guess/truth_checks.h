#pragma once

#include "predictions/guess/truth.h"

namespace neural::io {

// A truth that was guessed must fit the rest of the file. Throws Undecided, naming --label, where
// it shares no class with the predictions, or where another column could as well be the truth.
// The truth's own columns must be taken already.
void CheckGuessedTruth(const Clues& clues, const FoundTruth& truth);

// Whether what was taken for the truth is a column such as `correct`. Beside a prediction, that
// says whether it was right. --label makes a class of it where the predictions are 0 and 1 too.
bool JudgesThePrediction(const Clues& clues, const FoundTruth& truth);
[[noreturn]] void FailNoTrueClass(const Clues& clues, const ColumnFacts& correct);

}  // namespace neural::io
