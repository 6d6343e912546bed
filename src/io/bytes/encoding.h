#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "io/bytes/byte_source.h"

namespace neural::io {

// How text is laid out in bytes: UTF-16, UTF-32, or a byte at a time.
struct Encoding {
  size_t unit_bytes = 1;
  bool big_endian = false;
  size_t mark_bytes = 0;  // Of the byte-order mark.

  // Goes by the byte-order mark, or else by where the zero bytes fall.
  static Encoding Of(std::string_view start);

  char32_t UnitAt(const char* bytes) const;
};

// The source without its byte-order mark, and with UTF-16 and UTF-32 turned into UTF-8.
ByteSource AsText(ByteSource source);

// `text` if it is UTF-8. Otherwise it is read as Windows-1252, which holds Latin-1, into `scratch`.
// Deciding cell by cell needs no look at the whole file.
std::string_view AsUtf8(std::string_view text, std::string& scratch);

// What is no character becomes U+FFFD.
void AppendUtf8(char32_t character, std::string& out);

}  // namespace neural::io
