#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "neural/core/random.h"
#include "neural/data/augmentation.h"
#include "neural/data/dataset.h"

namespace neural::data {

// Distorts images. It has working memory, so each thread needs its own.
class Augmenter {
 public:
  // `images` must outlive it. Throws Error for a limit out of range, or rows that are not images.
  Augmenter(const Dataset& images, Augmentation limits);

  // As Dataset::CopyRow, with a distortion drawn from `random`.
  void CopyRow(size_t row, Random& random, std::span<float> out);

 private:
  const Dataset& images_;
  Augmentation limits_;
  std::vector<int32_t> scratch_;
};

}  // namespace neural::data
