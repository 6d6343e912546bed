#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/image.h"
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
  void ShiftAndFlip(const uint8_t* pixels, Random& random);
  void WarpChannels(kernels::ByteImage image, const kernels::WarpGrid& grid, std::span<float> out);

  const Dataset& images_;
  ImageShape shape_;
  Augmentation limits_;
  std::vector<int32_t> scratch_;
  std::vector<uint8_t> moved_;  // The image after ShiftAndFlip.
  std::vector<uint8_t> channel_;
  std::vector<float> warped_channel_;
};

}  // namespace neural::data
