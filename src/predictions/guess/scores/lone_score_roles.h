#pragma once

#include "predictions/guess/scores/class_scores.h"

namespace neural::io {

// The roles where there is no score for each class: one class's score, a prediction with or
// without its confidence, or a column of right and wrong. `found` is what FindClassScores gave.
Finding<Roles> FindLoneScoreRoles(Clues clues, const FoundTruth& truth, const ClassScores& found);

}  // namespace neural::io
