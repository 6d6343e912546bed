#pragma once

#include <string>
#include <string_view>

#include "read/table/table.h"

// A cell that cannot be read is no error while nothing uses its column. So it stays there as a
// word: its own bytes, or one that is marked with a character that Unicode keeps for such ends.
namespace neural::io {

// Stands for bytes that are not UTF-8, in text that must be.
inline constexpr std::string_view kUndecodedMark = "\uFDD0";

// The word for a value that has no text. `what` completes "the cell holds".
std::string UnreadableWord(std::string_view what);

bool IsUnreadable(std::string_view word);

// For whoever uses a column. Throws Error, with the line, if it has such a cell.
void RequireReadable(const Table& table, const Column& column);

[[noreturn]] void FailNotUtf8(std::string_view place, std::string_view text);

}  // namespace neural::io
