#pragma once

#include <span>

#include "predictions/bind/roles.h"
#include "predictions/guess/finding.h"

namespace neural::io {

// Binds options.like to the chunks, or else applies the rules of docs/input.md to them. They hold
// at least one row. Throws Undecided where they do not settle it.
Finding<Roles> FindRoles(std::span<const Chunk> chunks, const InputOptions& options);

}  // namespace neural::io
