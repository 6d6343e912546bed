// gzip, zstd and ZIP, the formats' first bytes, and text encodings. The first byte picks one.

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "core/text.h"
#include "entry.h"
#include "read/bytes/encoding.h"
#include "read/bytes/file_format.h"

void neural::fuzz::Parse(std::string_view bytes) {
  static const std::array<std::optional<std::string>, 6> kEncodings = {
      std::nullopt, "utf-8", "cp1251", "shift_jis", "gb18030", "utf-16"};
  if (bytes.empty()) return;
  const auto& encoding = kEncodings[static_cast<unsigned char>(bytes.front()) % kEncodings.size()];
  io::ByteSource source = io::ByteSource::OfBytes(bytes.substr(1));
  io::DetectFormat(source, encoding);
  std::string text;
  io::AsText(std::move(source), encoding).Append(1 << 16, text);

  const std::string cell = io::WithBadBytesMarked(text, "?");
  Require(io::IsUtf8(cell) && (cell == text) == io::IsUtf8(text));
  Require(Lowercase(Lowercase(cell)) == Lowercase(cell));
  Require(Normalised(Normalised(text)) == Normalised(text));
}
