#pragma once

#include <utility>
#include <vector>

#include "neural/core/random.h"
#include "neural/data/dataset.h"

namespace neural::testing {

// Noisy, half-black images of three classes, each with a bright line of its own.
inline data::Dataset LineImages(size_t rows, size_t side) {
  Random random(rows, side);
  std::vector<uint8_t> pixels;
  std::vector<int32_t> labels;
  for (size_t row = 0; row < rows; ++row) {
    labels.push_back(static_cast<int32_t>(random.Below(3)));
    for (size_t i = 0; i < side * side; ++i) {
      const bool on_line = i / side == labels.back() * (side - 1) / 2;
      pixels.push_back(on_line ? 255 : random.Below(2) * random.Below(200));
    }
  }
  return {std::move(pixels), {side, side}, std::move(labels), 3};
}

}  // namespace neural::testing
