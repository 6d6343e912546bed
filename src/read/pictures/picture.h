#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "neural/data/dataset.h"

// JPEG and PNG files in memory, told apart by their content. Errors give the cause but not the
// file.
namespace neural::io {

// A file that claims more is refused before any memory is taken for it.
inline constexpr size_t kMostPicturePixels = 120'000'000;

struct Picture {
  data::ImageShape shape;
  std::vector<uint8_t> pixels;
};

// As the picture is shown, which may be turned from how it is stored. Reads only the header.
data::ImageShape PictureShape(std::string_view bytes);

// In red, green and blue, upright, with white behind what is transparent, and stretched to the
// height and width of `size`.
Picture DecodePicture(std::string_view bytes, data::ImageShape size);

}  // namespace neural::io
