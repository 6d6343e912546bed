#pragma once

#include "predictions/bind/roles.h"
#include "predictions/guess/clues.h"
#include "predictions/guess/finding.h"

// The tags that a model predicted, beside its scores or in their place.
namespace neural::io {

// The column that lists each row's predicted tags by name, or null.
const ColumnFacts* FindListOfPredictedTags(const Clues& clues);

// The columns that predict a tag each by 0 and 1, or the one with lists of those.
Columns FindPredictedFlags(const Clues& clues);

// For rows with such a list and no scores. Their tags are all that either side names.
Finding<Roles> RolesOfTagLists(const Clues& clues, const ColumnFacts& predicted);

// Adds the predicted tags that were saved beside the scores, if there are any.
void AddSavedTags(const Clues& clues, Roles& roles);

}  // namespace neural::io
