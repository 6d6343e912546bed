#pragma once

#include <string>
#include <vector>

#include "read/bytes/byte_source.h"

namespace neural::io {

struct NpzMember {
  std::string key;  // Its name, less ".npy".
  ByteSource bytes;
};

// The NPY files in a ZIP archive, each a stream of its own. Throws Error for a damaged archive.
std::vector<NpzMember> OpenNpzMembers(ByteSource archive);

}  // namespace neural::io
