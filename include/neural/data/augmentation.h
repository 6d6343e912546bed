#pragma once

#include <cstddef>

namespace neural::data {

// How far a training image may be distorted. Each image gets a new draw in each epoch, uniform
// within these limits; 0 turns a distortion off. Lengths are shares of the image's side.
struct Augmentation {
  float shift = 0.07F;
  float rotation_degrees = 10;
  float scale = 0.1F;  // Each axis on its own, by a factor of 1 - scale to 1 + scale.
  // A smooth warp: the knots of a coarse grid move by up to this much, and pixels follow them.
  float elastic = 0.08F;

  // Shifts by whole pixels and flips are applied first. Unlike the others, they do not blur.
  size_t shift_pixels = 0;  // Along each axis, by a whole number of pixels.
  bool flip = false;        // Mirrors half of the images from left to right.

  bool operator==(const Augmentation&) const = default;
};

}  // namespace neural::data
