#pragma once

#include "kernels/image.h"
#include "neural/data/dataset.h"

namespace neural::data {

// One row of a data set of images, as the kernels take it. To them a colour image is a grey one of
// three times the width.
inline kernels::ByteImage ByteImageOf(const Dataset& images, size_t row) {
  const ImageShape shape = *images.image_shape();
  return {images.Pixels(row).data(), shape.height, shape.width * shape.channels,
          images.scaling().scale, images.scaling().offset};
}

}  // namespace neural::data
