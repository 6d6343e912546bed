#pragma once

#include <cstdint>
#include <span>

#include "data/related/groups.h"
#include "neural/core/thread_pool.h"
#include "neural/data/dataset.h"

namespace neural::data {

// Groups pictures that are nearly the same: one is the other made brighter or darker, scaled, or
// compressed again. A shifted picture is another one. Each picture of a group is near the group's
// first, so small changes do not chain. The time grows in step with the number of pictures.
//
// Each pointer leads to the shape.values() of one picture.
Groups FindNearPictures(std::span<const uint8_t* const> pictures, ImageShape shape,
                        ThreadPool& pool);
Groups FindNearPictures(std::span<const float* const> pictures, ImageShape shape, ThreadPool& pool);

}  // namespace neural::data
