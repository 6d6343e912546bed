#pragma once

#include <string>

#include "neural/data/dataset.h"

namespace neural::io {

// As ReadIdxFolder, but reads only the two test files.
data::Dataset ReadIdxTestSet(const std::string& folder);

}  // namespace neural::io
