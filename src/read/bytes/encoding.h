#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "read/bytes/byte_source.h"

namespace neural::io {

// The source as UTF-8, without its byte-order mark. A mark settles the encoding. Failing that it
// is `encoding`, any name that iconv knows; failing that UTF-16 is told by its zero bytes, and
// other text is left as it is, for AsUtf8.
//
// Throws Error for an unknown name. Reading throws Error, with the line, for bytes that are not
// text in the named encoding.
ByteSource AsText(ByteSource source, const std::optional<std::string>& encoding = std::nullopt);

// What AsText makes of a file's first bytes, for a look at them. Nothing in them is an error.
std::string StartAsText(std::string_view start, const std::optional<std::string>& encoding);

// `text` if it is UTF-8. Otherwise it is read as Windows-1252, which holds Latin-1, into `scratch`.
// Deciding cell by cell needs no look at the whole file.
std::string_view AsUtf8(std::string_view text, std::string& scratch);

// What is no character becomes U+FFFD.
void AppendUtf8(char32_t character, std::string& out);

}  // namespace neural::io
