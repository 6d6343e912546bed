#pragma once

#include <cstddef>

#include "data/raw_rows.h"

namespace neural::io {

// Whether a column of texts holds what people wrote, rather than categories, names or codes.
// docs/text.md gives the rules.
bool LooksLikeFreeText(const data::RawTable& table, size_t column);

}  // namespace neural::io
