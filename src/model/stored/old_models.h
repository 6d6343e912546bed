#pragma once

#include "core/stored_json.h"

namespace neural::formats {

// A model's description as version 3 has it, but for its policy: see ReadPolicy. For use within
// ReadJson.
Json InNewestForm(Json description);

}  // namespace neural::formats
