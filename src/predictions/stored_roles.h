#pragma once

#include "predictions/guess/clues.h"
#include "predictions/guess/finding.h"

namespace neural::io {

// The roles of rows that are to be read as those of a policy were. Only the truth is looked for;
// the model's output is bound by name. Throws Undecided for other columns or classes.
Finding<Roles> BindStoredRoles(Clues clues, const PredictionSchema& stored);

}  // namespace neural::io
