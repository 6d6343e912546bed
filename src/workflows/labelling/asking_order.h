#pragma once

#include <cstdint>
#include <vector>

#include "workflows/labelling/label_pool.h"

// The order in which a pool's rows go to the labellers.
namespace neural::workflows {

// The rows that a promise may rest on, in an order that is random and depends on no label.
std::vector<uint32_t> RowsInRandomOrder(const LabelPool& pool);

// The rows of a log that were marked for checking, or else those that went to review. The marked
// ones come in a random order, which does not tell the accepted from the rejected.
std::vector<uint32_t> RowsToWorkThrough(const LabellingJob& job, const LabelPool& pool);

}  // namespace neural::workflows
