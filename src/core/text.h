#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace neural {

// Users' text made safe for a terminal: control characters, marks that reorder text and bytes that
// are not UTF-8 are spelled out, as in \x1b.
std::string Printable(std::string_view text);

// Printable(text) in double quotes, cut short if long, for a message.
std::string Quoted(std::string_view text);

// The columns that printable UTF-8 text takes in a terminal.
size_t DisplayWidth(std::string_view text);

// 1234567 as "1,234,567".
std::string WithCommas(int64_t number);

// The order in which people sort names: numbers by value (-1, 2, 10), and "a2" before "a10".
bool NaturalLess(std::string_view left, std::string_view right);

}  // namespace neural
