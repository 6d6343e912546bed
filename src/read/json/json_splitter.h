#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "read/bytes/byte_source.h"

namespace neural::io {

struct JsonRecord {
  std::string_view text;  // Followed by enough readable bytes for simdjson.
  int64_t line = 0;
  int64_t number = 0;  // From 1.
};

// Cuts JSON into records, so that it can be streamed and parsed on several threads: into the
// elements of a document that is one array, or else into its values, as in JSON Lines. It follows
// only brackets and strings, and leaves the rest of the grammar to the parser.
class JsonSplitter {
 public:
  explicit JsonSplitter(ByteSource text);

  const ByteSource& source() const { return text_; }
  bool is_array() const { return is_array_; }
  bool at_end() const { return ended_ && position_ == size_; }

  // The records of the next few megabytes, valid until the next call; none at the end. Throws Error
  // for a document that is cut off or beyond the limits.
  std::span<const JsonRecord> Next();

 private:
  void ReadMore();
  void CutRecords();
  // Moves to the start of the next record; false if the text at hand ends first.
  bool FindRecord();
  // Where the record at position_ ends, or 0 if the text at hand does not tell. Adds its line ends.
  size_t FindRecordEnd(int64_t& lines) const;
  [[noreturn]] void Fail(std::string_view cause, const std::string& remedy) const;

  enum class Expected { kFirst, kComma, kNext, kNothing };

  ByteSource text_;
  std::string buffer_;
  size_t size_ = 0;
  size_t position_ = 0;
  bool ended_ = false;
  bool is_array_ = false;
  Expected expected_ = Expected::kFirst;  // Within the array.
  int64_t line_ = 1;
  int64_t count_ = 0;
  std::vector<JsonRecord> records_;
};

}  // namespace neural::io
