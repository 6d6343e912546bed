#pragma once

#include "predictions/guess/clues.h"
#include "predictions/guess/finding.h"

namespace neural::io {

// Whether the model's output is the replies of a language model, or a policy needs it to be.
bool AreReplies(const Clues& clues);

// Applies the rules of docs/language-models.md, or else the rule that options.like stores.
Finding<Roles> FindReplyRoles(Clues clues);

}  // namespace neural::io
