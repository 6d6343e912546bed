#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace neural {

// Users' text made safe for a terminal: control characters, marks that reorder text and bytes that
// are not UTF-8 are spelled out, as in \x1b.
std::string Printable(std::string_view text);

// The same document, with escapes for the characters that JSON allows and a terminal would act on.
std::string PrintableJson(std::string_view json);

// Printable(text) in double quotes, cut short if long, for a message.
std::string Quoted(std::string_view text);

// The columns that printable UTF-8 text takes in a terminal.
size_t DisplayWidth(std::string_view text);

// 1234567 as "1,234,567".
std::string WithCommas(int64_t number);

// Quoted, for a message: `"cat" and "dog"`, or of over `most` names `"cat", "dog" and 7 more`.
std::string ListOfNames(std::span<const std::string> names, size_t most = 12);

inline bool IsAscii(std::string_view text) {
  unsigned all_bits = 0;
  for (const char byte : text) all_bits |= static_cast<unsigned char>(byte);
  return all_bits < 0x80;
}

// With the capitals of any script in lower case: as many characters, but maybe not as many bytes.
// Column names are compared so.
std::string Lowercase(std::string_view text);

// In Unicode's composed form (NFC), where "e" with a combining accent is "é". Text that is not
// UTF-8, or longer than 4 KiB, stays as it is.
std::string Normalised(std::string_view text);

// Without the spaces, tabs and no-break spaces around it.
std::string_view Trimmed(std::string_view text);

// The finite number that all of the text spells, as a program would write it.
std::optional<double> WholeTextAsNumber(std::string_view text);

// The order in which people sort names: numbers by value (-1, 2, 10), and "a2" before "a10".
bool NaturalLess(std::string_view left, std::string_view right);

}  // namespace neural
