#pragma once

#include "kernels/image.h"
#include "neural/data/dataset.h"

namespace neural::data {

// One row of a data set of images, as the kernels take it.
inline kernels::ByteImage ByteImageOf(const Dataset& images, size_t row) {
  return {images.Pixels(row).data(), images.image_shape()->height, images.image_shape()->width,
          images.scaling().scale, images.scaling().offset};
}

}  // namespace neural::data
