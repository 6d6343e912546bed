#pragma once

#include "predictions/guess/truth.h"

namespace neural::io {

// A truth that was guessed must fit the rest of the file. Throws Undecided, naming --label, where
// it shares no class with the predictions, or where another column could as well be the truth.
// The truth's own columns must be taken already.
void CheckGuessedTruth(const Clues& clues, const FoundTruth& truth);

}  // namespace neural::io
