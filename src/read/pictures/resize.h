#pragma once

#include <cstddef>

#include "read/pictures/picture.h"

namespace neural::io {

// Each new pixel is a mean of the old ones around it, weighted by a triangle that widens as the
// picture shrinks. This is Pillow's bilinear filter, so other programs can do the same.
Picture Resize(Picture picture, size_t height, size_t width);

// How to turn a stored picture upright: swap rows and columns, and then mirror.
struct Orientation {
  bool transposes = false;
  bool mirrors_across = false;
  bool mirrors_down = false;

  // From Exif's codes 1 to 8. Any other leaves the picture as it is.
  static Orientation OfExif(int code);

  data::ImageShape Turn(data::ImageShape shape) const;
  Picture Turn(Picture picture) const;
};

}  // namespace neural::io
