#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "neural/data/dataset.h"

namespace neural::data {

// A picture brought down to a few pixels, each the mean of a block.
struct SmallPicture {
  ImageShape shape;
  std::vector<float> values;
};

inline constexpr size_t kLargestSmallSide = 32;

// To at most `side` pixels each way, up to that limit. `Value` is uint8_t or float. `small` keeps
// its memory.
template <typename Value>
void Shrink(const Value* picture, ImageShape shape, size_t side, SmallPicture& small);

// Whether one picture is the other but for its brightness, its contrast and a little noise. Both
// have one shape.
bool AreNearlyTheSame(const SmallPicture& first, const SmallPicture& second);

}  // namespace neural::data
