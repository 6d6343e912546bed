#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "read/bytes/byte_source.h"

namespace neural::io {

// The source as UTF-8, without its byte-order mark. A mark settles the encoding, and failing that
// `encoding` does, which is any name that iconv knows. Other text is left as it is, unchecked.
//
// Throws Error for an unknown name. Reading throws Error, with the line, for bytes that are not
// text in that encoding.
ByteSource AsText(ByteSource source, const std::optional<std::string>& encoding = std::nullopt);

// What AsText makes of a file's first bytes, up to any that do not fit.
std::string StartAsText(std::string_view start, const std::optional<std::string>& encoding);

bool IsUtf8(std::string_view text);

// With `mark` in place of each byte that is not UTF-8.
std::string WithBadBytesMarked(std::string_view text, std::string_view mark);

// What is no character becomes U+FFFD.
void AppendUtf8(char32_t character, std::string& out);

}  // namespace neural::io
