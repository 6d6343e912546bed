#include "read/csv/csv_tokenizer.h"

#include <algorithm>
#include <cstring>

#include "read/table/cell.h"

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

// As in ---+--- and |---|:--:|.
bool IsRuleLine(std::string_view line, char separator) {
  return line.find("---") != std::string_view::npos &&
         line.find_first_not_of(std::string("-+|: ") + separator) == std::string_view::npos;
}

// As in (200 rows), (1 row) and (200 rows affected).
bool IsRowCountLine(std::string_view line) {
  const size_t words = line.find_first_not_of("0123456789", 1);
  return line.starts_with('(') && line.ends_with(')') && words > 1 &&
         line.substr(words).starts_with(" row") && line.size() - words <= 15;
}

}  // namespace

std::string_view CsvTokenizer::RestOfLine() const {
  return {position_, std::find_if(position_, end_, IsLineEnd)};
}

bool CsvTokenizer::SkipComment(size_t columns, std::string_view header) {
  const std::string_view line = RestOfLine();
  CsvTokenizer trial({position_, end_}, separator_);
  size_t cells = 0;
  size_t filled = 0;
  do {
    ++cells;
    filled += trial.NextCell().empty() ? 0 : 1;
  } while (trial.stop() == Stop::kSeparator);
  // A sentence has a space after each comma.
  bool is_prose = line.starts_with("# ");
  for (size_t at = 0; at + 1 < line.size() && filled > 1; ++at) {
    is_prose = is_prose && (line[at] != separator_ || line[at + 1] == ' ');
  }
  const bool fits = cells >= columns && filled <= columns;
  if (line == header || trial.stop() == Stop::kOpenQuote || (fits && !is_prose)) return false;
  EndRecord(line.data() + line.size());
  return true;
}

bool CsvTokenizer::SkipRecordWithoutData(std::string_view header) {
  const char* next = position_;
  const std::string_view rest(position_, end_);
  if (!header.empty() && *next == header.front() && rest.size() > header.size() &&
      IsLineEnd(next[header.size()]) && rest.starts_with(header)) {
    lines_ += CountLineEnds(header);
    EndRecord(next + header.size());
    return true;
  }
  const bool may_be_rule = (*next == '-' || *next == '+' || *next == '|') && next[1] < '0';
  if ((may_be_rule && IsRuleLine(RestOfLine(), separator_)) ||
      (*next == '(' && IsRowCountLine(Trimmed(RestOfLine())))) {
    EndRecord(next + RestOfLine().size());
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
  if (*start == '"' && TakeQuotedCell(start, cell)) return cell;
  const char* after = start;
  while (*after != separator_ && !IsLineEnd(*after)) ++after;
  TakeCellPaddedFrom(after);
  return Trimmed({start, after});
}

void CsvTokenizer::SkipCell() {
  const char* after = SkipPadding(position_);
  std::string_view cell;
  if (*after == '"' && TakeQuotedCell(after, cell)) return;
  while (*after != separator_ && !IsLineEnd(*after)) ++after;
  TakeCellPaddedFrom(after);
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

const char* CsvTokenizer::ClosingQuote(const char* quote, bool backslashes) const {
  for (const char* at = quote + 1; backslashes; at += *at == '\\' ? 2 : 1) {
    if (end_ - at < 2) return nullptr;
    if (*at == '"') return at;
  }
  for (const char* at = quote + 1;; at += 2) {
    at = static_cast<const char*>(std::memchr(at, '"', end_ - at));
    if (at == nullptr || at[1] != '"') return at;
  }
}

const char* CsvTokenizer::SoundRecordEnd(const char* cell, bool backslashes) const {
  for (const char* at = cell;; at = SkipPadding(at + 1)) {
    if (*at == '"') {
      at = ClosingQuote(at, backslashes);
      if (at == nullptr) return nullptr;
      ++at;
    } else {
      while (*at != separator_ && *at != '"' && !IsLineEnd(*at)) ++at;
    }
    if (IsLineEnd(*at)) return at;
    if (*at != separator_) return nullptr;
  }
}

bool CsvTokenizer::UsesBackslashes(const char* quote) {
  if (quote < judged_end_) return uses_backslashes_;
  const auto* next = static_cast<const char*>(std::memchr(quote + 1, '"', end_ - quote - 1));
  if (next == nullptr || next[-1] != '\\') return false;
  const char* end = SoundRecordEnd(quote, false);
  uses_backslashes_ = end == nullptr && (end = SoundRecordEnd(quote, true)) != nullptr;
  judged_end_ = end == nullptr ? std::find_if(quote, end_, IsLineEnd) : end;
  return uses_backslashes_;
}

// False for a cell that merely begins with a quotation, as in: "Hello", she said.
bool CsvTokenizer::TakeQuotedCell(const char* quote, std::string_view& cell) {
  const bool backslashes = UsesBackslashes(quote);
  const char* closing = ClosingQuote(quote, backslashes);
  if (closing == nullptr) {
    position_ = end_;
    stop_ = Stop::kOpenQuote;
    return true;
  }
  cell = {quote + 1, closing};
  const int64_t inner_lines = CountLineEnds(cell);
  if (!TakeCellPaddedFrom(closing + 1)) {
    if (inner_lines == 0) return false;
    position_ = closing + 1;
    stop_ = Stop::kStrayQuote;
  }
  lines_ += inner_lines;
  const char escape = backslashes ? '\\' : '"';
  if (cell.find(escape) != std::string_view::npos) {
    unescaped_.clear();
    for (size_t i = 0; i < cell.size(); ++i) {
      const bool guards = cell[i] == escape && (cell[i + 1] == '"' || cell[i + 1] == escape);
      unescaped_ += cell[guards ? ++i : i];
    }
    cell = unescaped_;
  }
  return true;
}

}  // namespace neural::io
