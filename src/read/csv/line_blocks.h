#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

#include "read/bytes/byte_source.h"

namespace neural::io {

// Hands out a text in blocks of whole lines, from two buffers that take turns.
class LineBlocks {
 public:
  LineBlocks(ByteSource text, size_t block_bytes);

  const ByteSource& source() const { return text_; }

  // True once the latest block holds the end of the text.
  bool at_end() const { return ended_ && !fetched_; }

  // The next block, which begins with the last `unused` bytes of the one before and ends with a
  // line end. `line` is where it begins, for the Error about a row that is too long. Empty at the
  // end.
  std::string_view Next(size_t unused, int64_t line);

  // Reads the block after the latest one, which other threads may be parsing meanwhile. Optional.
  // What goes wrong here is thrown by Next.
  void Prefetch() noexcept;

 private:
  void Fetch();

  ByteSource text_;
  size_t block_bytes_;
  std::string current_;
  size_t whole_bytes_ = 0;    // Of current_, up to the last line end.
  size_t current_bytes_ = 0;  // The strings keep their size, so that they are zeroed only once.
  std::string next_;
  size_t next_bytes_ = 0;
  bool fetched_ = false;
  bool ended_ = false;
  std::exception_ptr failure_;
};

// The text up to its last line end that is sure to be whole: a final CR may yet be half of a CRLF.
std::string_view WholeLines(std::string_view text);

[[noreturn]] void FailLongRow(std::string_view source, int64_t line);
[[noreturn]] void FailOpenQuote(std::string_view source, int64_t line);
[[noreturn]] void FailRowLength(std::string_view source, int64_t line, size_t cells,
                                size_t columns);

}  // namespace neural::io
