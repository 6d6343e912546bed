#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/bytes/byte_source.h"

// Where the files of a ZIP or ZIP64 archive lie. Debian 12's minizip would tell, but on 64-bit
// machines it ignores ZIP64's sizes and offsets, which NumPy writes from 2 GiB on.
namespace neural::io {

struct ZipEntry {
  static constexpr int kStored = 0;
  static constexpr int kDeflated = 8;

  std::string name;
  int method = kStored;
  bool encrypted = false;
  uint32_t checksum = 0;
  uint64_t unpacked_bytes = 0;
  uint64_t packed_bytes = 0;
  uint64_t offset = 0;  // Of the packed bytes, which lie wholly in the archive.
};

// Needs archive.bytes_left(). Throws Error for a damaged archive, and for one of too many files.
std::vector<ZipEntry> ReadZipDirectory(const ByteSource& archive);

[[noreturn]] void FailDamagedZip(const ByteSource& archive);

}  // namespace neural::io
