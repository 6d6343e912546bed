#pragma once

#include <string_view>

#include "neural/core/predictions.h"
#include "policy/output_names.h"

namespace neural::workflows {

// The id or the kept column of this name, however it is spelled, or null.
const TextColumn* KeptColumn(const PredictionBatch& batch, std::string_view name);

}  // namespace neural::workflows
