#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace neural::io {

// Cuts text into records and cells as RFC 4180 describes, with any separator and any line end. A
// record that is sound only if a backslash guards its quotes, as Spark writes them, is read so.
// A space as the separator stands for any run of spaces. The text must end with a line end, which
// spares the inner loops a bounds check.
class CsvTokenizer {
 public:
  // What followed the latest cell.
  enum class Stop {
    kSeparator,
    kRecordEnd,
    kOpenQuote,   // The text ends inside the cell.
    kStrayQuote,  // The cell runs over lines, and text follows its closing quote.
  };

  CsvTokenizer(std::string_view text, char separator)
      : position_(text.data()), end_(text.data() + text.size()), separator_(separator) {}

  const char* position() const { return position_; }
  const char* end() const { return end_; }
  Stop stop() const { return stop_; }
  int64_t lines() const { return lines_; }  // Line ends passed so far.

  // Passes the next record if all its cells are empty, if it is the same as `header` (files were
  // joined with cat), or if it is what a database prints around a table: a rule such as ---+---,
  // or a count such as (200 rows). Must not be called at the end.
  bool SkipRecordWithoutData(std::string_view header);

  // Passes the next line, which begins with #, unless it is the header or could be a row of that
  // many cells.
  bool SkipComment(size_t columns, std::string_view header);

  // The next cell, less quotes and surrounding spaces. Valid until the next call.
  std::string_view NextCell();
  void SkipCell();

  // Goes on at the start of another cell.
  void MoveTo(const char* cell) { position_ = cell; }

  // For a caller that has read the cell itself: takes the text before `after` if the cell ends
  // there.
  bool TakeCellEndingAt(const char* after) {
    if (*after == separator_ && separator_ != ' ') {
      position_ = after + 1;
      stop_ = Stop::kSeparator;
      return true;
    }
    if (!IsLineEnd(*after)) return false;
    EndRecord(after);
    return true;
  }

 private:
  static bool IsLineEnd(char letter) { return letter == '\n' || letter == '\r'; }

  void EndRecord(const char* line_end) {
    const bool pair = *line_end == '\r' && line_end + 1 != end_ && line_end[1] == '\n';
    position_ = line_end + (pair ? 2 : 1);
    ++lines_;
    stop_ = Stop::kRecordEnd;
  }

  const char* SkipPadding(const char* from) const;
  bool TakeCellPaddedFrom(const char* after);
  std::string_view RestOfLine() const;
  bool TakeQuotedCell(const char* quote, std::string_view& cell);

  // The quote that closes the cell which `quote` opens, or null.
  const char* ClosingQuote(const char* quote, bool backslashes) const;
  // Where the record ends if it is sound from this cell on, or null.
  const char* SoundRecordEnd(const char* cell, bool backslashes) const;
  bool UsesBackslashes(const char* quote);

  const char* position_;
  const char* end_;
  char separator_;
  Stop stop_ = Stop::kRecordEnd;
  int64_t lines_ = 0;
  // Up to here it is known whether backslashes guard the quotes.
  const char* judged_end_ = position_;
  bool uses_backslashes_ = false;
  std::string unescaped_;
};

}  // namespace neural::io
