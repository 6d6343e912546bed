#include "read/table/unreadable.h"

#include <fmt/format.h>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/bytes/encoding.h"

namespace neural::io {
namespace {

// Around what UnreadableWord says, since the word may come to lie inside a list.
constexpr std::string_view kUnreadableMark = "\uFDD1";

}  // namespace

std::string UnreadableWord(std::string_view what) {
  return fmt::format("{0}{1}{0}", kUnreadableMark, what);
}

bool IsUnreadable(std::string_view word) {
  return !IsAscii(word) && (!IsUtf8(word) || word.find(kUndecodedMark) != std::string_view::npos ||
                            word.find(kUnreadableMark) != std::string_view::npos);
}

void RequireReadable(const Table& table, const Column& column) {
  if (IsUnreadable(column.name)) FailNotUtf8(table.source, column.name);
  const std::optional<size_t> row = column.FirstUnreadableRow();
  if (!row) return;
  std::string word = column.Text(*row);
  for (const int32_t key : column.Keys(*row)) {
    if (IsUnreadable(column.words()[key])) word = column.words()[key];
  }
  const std::string place = table.Place(column, *row);
  const size_t mark = word.find(kUnreadableMark);
  if (mark == std::string::npos) FailNotUtf8(place, word);
  word.erase(0, mark + kUnreadableMark.size());
  throw Error(fmt::format("{}: the cell holds {}, which cannot be read.", place,
                          Printable(word.substr(0, word.find(kUnreadableMark)))),
              "Save the column as text or numbers, or leave it out.");
}

void FailNotUtf8(std::string_view place, std::string_view text) {
  std::string shown(text);
  for (size_t at = 0; (at = shown.find(kUndecodedMark, at)) != std::string::npos;) {
    shown.replace(at, kUndecodedMark.size(), "?");
  }
  throw Error(fmt::format("{}: {} is not UTF-8.", place, Quoted(shown)),
              "Name the file's encoding with --encoding, such as cp1252 for Excel's CSV in Western "
              "Europe and America, or save it as UTF-8.",
              "encoding");
}

}  // namespace neural::io
