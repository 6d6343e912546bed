#pragma once

#include "neural/data/dataset.h"
#include "read/bytes/byte_source.h"

namespace neural::io {

// Reads a file of images and the file of their labels. There are as many classes as the highest
// label asks for, or `known_classes` if that is not 0; a label beyond those is an Error.
data::Dataset ReadIdxPair(ByteSource images, ByteSource labels, size_t known_classes = 0);

}  // namespace neural::io
