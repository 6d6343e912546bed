#pragma once

#include <string>

#include "neural/data/dataset.h"

namespace neural::io {

// Whether the folder has a file of training or test images.
bool HoldsIdxImages(const std::string& folder);

// As ReadIdxFolder, but reads only the two test files.
data::Dataset ReadIdxTestSet(const std::string& folder);

}  // namespace neural::io
