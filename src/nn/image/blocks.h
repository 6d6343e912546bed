#pragma once

#include <memory>
#include <vector>

#include "neural/nn/network.h"

namespace neural::nn {

// The layers of a spec's blocks.
std::vector<std::unique_ptr<Layer>> LayersOfBlocks(const NetworkSpec& spec);

// What a spec's blocks come to, found without building them.
struct BlocksOutline {
  data::ImageShape output;
  double weights = 0;  // Of the convolutions.
};

BlocksOutline OutlineBlocks(data::ImageShape input, const std::vector<Block>& blocks);

}  // namespace neural::nn
