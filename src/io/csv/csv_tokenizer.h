#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace neural::io {

// Cuts text into records and cells as RFC 4180 describes, with any separator and any line end.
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

  // Passes the next record if all its cells are empty or it is the same as `header`, as where
  // files were joined with cat. Must not be called at the end.
  bool SkipRecordWithoutData(std::string_view header);

  // The next cell as UTF-8, less quotes and surrounding spaces. Valid until the next call.
  std::string_view NextCell();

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
  bool TakeQuotedCell(const char* quote, std::string_view& cell);

  const char* position_;
  const char* end_;
  char separator_;
  Stop stop_ = Stop::kRecordEnd;
  int64_t lines_ = 0;
  std::string scratch_;
};

}  // namespace neural::io
