#pragma once

#include <cstddef>
#include <string>

#include "read/pictures/picture.h"

namespace neural::data {

// Throws Error unless an encoder can take pictures of this shape, which are grey or in colour.
void CheckEncoderTakes(ImageShape shape);

// The picture as an encoder takes it: stretched to a square, in red, green and blue.
std::string SquarePicture(io::Picture picture, size_t side);

}  // namespace neural::data
