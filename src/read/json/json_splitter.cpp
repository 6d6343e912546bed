#include "read/json/json_splitter.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "kernels/scan_brackets.h"
#include "neural/core/error.h"
#include "read/bytes/input_limits.h"

namespace neural::io {
namespace {

constexpr size_t kJsonBlockBytes = 4 * kMebibyte;
constexpr size_t kJsonPadding = 128;
static_assert(kJsonPadding >= kernels::ScannedBrackets::kReadPastEnd);
constexpr size_t kMostRecordsAtOnce = 65'536;
constexpr const char* kRewriteJson = "The file may be cut off. Mend it, or write it again.";

bool IsJsonSpace(char letter) {
  return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

// The offset of the quote that closes the string at `quote`, or npos.
size_t FindStringEnd(std::string_view text, size_t quote) {
  for (size_t at = quote + 1; at < text.size(); ++at) {
    if (text[at] == '"') return at;
    if (text[at] == '\\') ++at;
  }
  return std::string_view::npos;
}

}  // namespace

JsonSplitter::JsonSplitter(ByteSource text) : text_(std::move(text)) {
  ReadMore();
  if (!FindRecord() || buffer_[position_] != '[') return;
  // Each line of JSON Lines may be an array too. Then another follows the first.
  int64_t lines = 0;
  size_t after = FindRecordEnd(lines);
  while (after != 0 && after < size_ && IsJsonSpace(buffer_[after])) ++after;
  is_array_ = after == 0 || after == size_ || buffer_[after] != '[';
  if (is_array_) ++position_;
}

std::span<const JsonRecord> JsonSplitter::Next() {
  records_.clear();
  for (CutRecords(); records_.empty() && !ended_; CutRecords()) ReadMore();
  if (!records_.empty()) return records_;
  if (position_ < size_) Fail("the record does not end.", kRewriteJson);
  if (is_array_ && expected_ != Expected::kNothing) Fail("the array does not end.", kRewriteJson);
  return {};
}

void JsonSplitter::ReadMore() {
  const size_t held = size_ - position_;
  const bool whole_object = count_ == 0 && !is_array_;
  const size_t limit = whole_object ? kLargestJsonObject : kLongestRow;
  if (held >= limit) {
    Fail(
        fmt::format("one JSON value is longer than {} MiB, which is the limit.", limit / kMebibyte),
        "Write a record a row, as JSON Lines or an array: those may be of any size.");
  }
  if (position_ > 0) std::copy_n(buffer_.data() + position_, held, buffer_.data());
  // A long record is searched from its start each time, so the text at hand doubles.
  const auto wanted = std::min<uint64_t>(
      {std::max(kJsonBlockBytes, held), limit - held, text_.bytes_left().value_or(limit) + 1});
  buffer_.resize(std::max(buffer_.size(), held + wanted + kJsonPadding));
  const size_t count = text_.Read({buffer_.data() + held, wanted});
  position_ = 0;
  size_ = held + count;
  ended_ = count < wanted;
}

void JsonSplitter::CutRecords() {
  while (FindRecord() && records_.size() < kMostRecordsAtOnce) {
    int64_t lines = 0;
    const size_t end = FindRecordEnd(lines);
    if (end == 0) return;
    records_.push_back({{buffer_.data() + position_, end - position_}, line_, ++count_});
    line_ += lines;
    position_ = end;
    expected_ = Expected::kComma;
  }
}

bool JsonSplitter::FindRecord() {
  for (; position_ < size_; ++position_) {
    const char letter = buffer_[position_];
    if (letter == '\n' || (letter == '\r' && buffer_[position_ + 1] != '\n')) ++line_;
    if (IsJsonSpace(letter)) continue;
    if (!is_array_) return true;
    if (letter == ',' && expected_ == Expected::kComma) {
      expected_ = Expected::kNext;
    } else if (letter == ']' && expected_ != Expected::kNothing) {
      expected_ = Expected::kNothing;
    } else if (expected_ == Expected::kFirst || expected_ == Expected::kNext) {
      return true;
    } else {
      Fail(expected_ == Expected::kComma ? "a comma is missing between records."
                                         : "more text follows the end of the array.",
           "Mend the JSON there.");
    }
  }
  return false;
}

size_t JsonSplitter::FindRecordEnd(int64_t& lines) const {
  const std::string_view text(buffer_.data(), size_);
  if (text[position_] == '[' || text[position_] == '{') {
    const auto found = kernels::ScanBrackets(text.substr(position_), kDeepestNesting);
    if (found.is_too_deep) {
      Fail(
          fmt::format("the nesting is deeper than {} levels, which is the limit.", kDeepestNesting),
          "Look there for a bracket that never closes.");
    }
    lines += found.lines;
    return found.length == 0 ? 0 : position_ + found.length;
  }
  for (size_t at = position_; at < text.size(); ++at) {
    const char letter = text[at];
    const bool closes = letter == ']' || letter == '}';
    if (at > position_ && (closes || letter == ',' || IsJsonSpace(letter))) return at;
    if (closes) return at + 1;
    if (letter == '"') at = FindStringEnd(text, at);
    if (at == std::string_view::npos) return 0;
  }
  return ended_ ? text.size() : 0;
}

void JsonSplitter::Fail(std::string_view cause, const std::string& remedy) const {
  throw Error(fmt::format("{}, line {}: {}", text_.name(), line_, cause), remedy);
}

}  // namespace neural::io
