#include "io/csv/csv_tokenizer.h"

#include <algorithm>
#include <cstring>

#include "io/bytes/encoding.h"
#include "io/table/cell.h"

namespace neural::io {
namespace {

int64_t CountLineEnds(std::string_view text) {
  int64_t count = 0;
  char previous = 0;
  for (const char letter : text) {
    count += letter == '\r' || (letter == '\n' && previous != '\r') ? 1 : 0;
    previous = letter;
  }
  return count;
}

}  // namespace

bool CsvTokenizer::SkipRecordWithoutData(std::string_view header) {
  const char* next = position_;
  const std::string_view rest(position_, end_);
  if (!header.empty() && *next == header.front() && rest.size() > header.size() &&
      IsLineEnd(next[header.size()]) && rest.starts_with(header)) {
    lines_ += CountLineEnds(header);
    EndRecord(next + header.size());
    return true;
  }
  // 0x1A is how DOS marks the end of a file.
  while (*next == separator_ || *next == ' ' || *next == '\t' || *next == '\x1A' ||
         (next[0] == '"' && next[1] == '"' && next[2] != '"')) {
    next += *next == '"' ? 2 : 1;
  }
  if (!IsLineEnd(*next)) return false;
  EndRecord(next);
  return true;
}

std::string_view CsvTokenizer::NextCell() {
  const char* start = SkipPadding(position_);
  std::string_view cell;
  if (*start == '"' && TakeQuotedCell(start, cell)) return AsUtf8(cell, scratch_);
  const char* after = start;
  while (*after != separator_ && !IsLineEnd(*after)) ++after;
  TakeCellPaddedFrom(after);
  return Trimmed(AsUtf8({start, after}, scratch_));
}

const char* CsvTokenizer::SkipPadding(const char* from) const {
  while (*from == ' ' || (*from == '\t' && separator_ != '\t')) ++from;
  return from;
}

bool CsvTokenizer::TakeCellPaddedFrom(const char* after) {
  const char* next = SkipPadding(after);
  if (TakeCellEndingAt(next)) return true;
  if (separator_ != ' ' || next == after) return false;
  position_ = next;
  stop_ = Stop::kSeparator;
  return true;
}

// False for a cell that merely begins with a quotation, as in: "Hello", she said.
bool CsvTokenizer::TakeQuotedCell(const char* quote, std::string_view& cell) {
  const char* closing = quote + 1;
  bool doubled = false;
  for (;; closing += 2, doubled = true) {
    closing = static_cast<const char*>(std::memchr(closing, '"', end_ - closing));
    if (closing == nullptr) {
      position_ = end_;
      stop_ = Stop::kOpenQuote;
      return true;
    }
    if (closing[1] != '"') break;
  }
  cell = {quote + 1, closing};
  const int64_t inner_lines = CountLineEnds(cell);
  if (!TakeCellPaddedFrom(closing + 1)) {
    if (inner_lines == 0) return false;
    position_ = closing + 1;
    stop_ = Stop::kStrayQuote;
  }
  lines_ += inner_lines;
  if (doubled) {
    scratch_.clear();
    for (size_t i = 0; i < cell.size(); i += cell[i] == '"' ? 2 : 1) scratch_ += cell[i];
    cell = scratch_;
  }
  return true;
}

}  // namespace neural::io
