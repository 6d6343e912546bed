#pragma once

#include <cstdint>
#include <string_view>

#include "read/bytes/byte_source.h"

namespace neural::io {

// What gzip or zstd data unpacks to, as a stream. Any other source comes back as it is.
ByteSource Decompressed(ByteSource source);

// Throws Error where `packed` bytes have grown to more than the limits allow.
void CheckUnpackedSize(std::string_view name, uint64_t packed, uint64_t unpacked, Memory memory);

}  // namespace neural::io
