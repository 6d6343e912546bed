#include "model/encoders/square_picture.h"

#include <fmt/format.h>

#include <utility>

#include "neural/core/error.h"
#include "read/pictures/resize.h"

namespace neural::data {

void CheckEncoderTakes(ImageShape shape) {
  if (shape.values() > 0 && (shape.channels == 1 || shape.channels == 3)) return;
  throw Error(fmt::format("An encoder cannot take pictures of {}x{} with {} channels.",
                          shape.height, shape.width, shape.channels),
              "Give them in grey, or in red, green and blue.");
}

std::string SquarePicture(io::Picture picture, size_t side) {
  picture = io::Resize(std::move(picture), side, side);
  if (picture.shape.channels == 3) return {picture.pixels.begin(), picture.pixels.end()};
  std::string colours;
  for (const uint8_t grey : picture.pixels) colours.append(3, static_cast<char>(grey));
  return colours;
}

}  // namespace neural::data
