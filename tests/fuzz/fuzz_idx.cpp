// A pair of IDX files: one byte for the size of the labels, the labels, and then the images.

#include "entry.h"
#include "read/pictures/idx_file.h"

void neural::fuzz::Parse(std::string_view bytes) {
  if (bytes.empty()) return;
  const std::string_view labels = bytes.substr(1, static_cast<uint8_t>(bytes[0]));
  io::ReadIdxPair(io::ByteSource::OfBytes(bytes.substr(1 + labels.size())),
                  io::ByteSource::OfBytes(labels));
}
