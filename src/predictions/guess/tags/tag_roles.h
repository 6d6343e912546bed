#pragma once

#include <span>

#include "predictions/guess/clues.h"
#include "predictions/bind/roles.h"

namespace neural::io {

// Applies the rules of docs/multilabel.md to the chunks of the clues' sample. Throws Undecided
// where they do not settle it.
Roles FindTagRoles(const Clues& clues, std::span<const Chunk> chunks);

// Throws an Error that names --multilabel where some rows have several tags.
void RefuseRowsWithTags(const Clues& clues, std::span<const Chunk> chunks);

}  // namespace neural::io
