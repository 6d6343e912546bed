#pragma once

#include <cstdint>
#include <vector>

#include "neural/core/random.h"
#include "neural/data/dataset.h"

namespace neural::testing {

// Noise of about unit size, in three classes.
inline data::Dataset RandomPictures(size_t rows, data::ImageShape shape) {
  Random random(rows);
  std::vector<uint8_t> pixels(rows * shape.values());
  for (uint8_t& pixel : pixels) pixel = random.Below(256);
  std::vector<int32_t> labels(rows);
  for (size_t row = 0; row < rows; ++row) labels[row] = row % 3;
  return data::Dataset(std::move(pixels), shape, std::move(labels), 3).WithScaling({0.01F, -1});
}

}  // namespace neural::testing
