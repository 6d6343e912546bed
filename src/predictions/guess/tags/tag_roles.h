#pragma once

#include "predictions/bind/roles.h"
#include "predictions/guess/clues.h"
#include "predictions/guess/finding.h"

namespace neural::io {

// Applies the rules of docs/multilabel.md. Throws Undecided where they do not settle it.
Finding<Roles> FindTagRoles(Clues clues);

// Throws an Error that names --multilabel where some rows have several tags.
void RefuseRowsWithTags(const Clues& clues);

}  // namespace neural::io
