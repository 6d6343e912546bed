#include "read/csv/line_blocks.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "neural/core/error.h"
#include "read/bytes/input_limits.h"

namespace neural::io {

LineBlocks::LineBlocks(ByteSource text, size_t block_bytes)
    : text_(std::move(text)), block_bytes_(block_bytes) {}

void LineBlocks::Fetch() {
  // A small file needs no large buffer.
  const size_t wanted =
      std::min<uint64_t>(block_bytes_, text_.bytes_left().value_or(block_bytes_) + 1);
  const size_t partial = current_bytes_ - whole_bytes_;
  // The spare room keeps the buffer from growing a little for each longer partial line.
  if (next_.size() <= partial + wanted) next_.resize(partial + wanted + 4096);
  current_.copy(next_.data(), partial, whole_bytes_);
  const size_t count = text_.Read({next_.data() + partial, wanted});
  next_bytes_ = partial + count;
  ended_ = count < wanted;
  if (ended_ && next_bytes_ > 0 && next_[next_bytes_ - 1] != '\n') next_[next_bytes_++] = '\n';
  fetched_ = true;
}

void LineBlocks::Prefetch() noexcept {
  try {
    if (!fetched_ && !ended_ && !failure_) Fetch();
  } catch (...) {
    failure_ = std::current_exception();
  }
}

std::string_view LineBlocks::Next(size_t unused, int64_t line) {
  if (failure_) std::rethrow_exception(failure_);
  while (!at_end()) {
    if (unused + current_bytes_ - whole_bytes_ > kLongestRow) FailLongRow(text_.name(), line);
    if (!fetched_) Fetch();
    fetched_ = false;
    next_.insert(0, current_, whole_bytes_ - unused, unused);
    std::swap(current_, next_);
    current_bytes_ = next_bytes_ + unused;
    const std::string_view all(current_.data(), current_bytes_);
    whole_bytes_ = ended_ ? all.size() : std::max(unused, WholeLines(all).size());
    if (ended_ || whole_bytes_ > unused) return all.substr(0, whole_bytes_);
  }
  return {};
}

std::string_view WholeLines(std::string_view text) {
  if (text.ends_with('\r')) text.remove_suffix(1);
  const auto last = std::find_if(text.rbegin(), text.rend(),
                                 [](char letter) { return letter == '\n' || letter == '\r'; });
  return text.substr(0, text.rend() - last);
}

void FailLongRow(std::string_view source, int64_t line) {
  throw Error(fmt::format("{}, line {}: the row is longer than {} MiB, which is the limit.", source,
                          line, kLongestRow / kMebibyte),
              "Look there for a quote or a bracket that never closes.");
}

void FailOpenQuote(std::string_view source, int64_t line) {
  throw Error(fmt::format("{}, line {}: a quote opens and is not closed at the end of a cell.",
                          source, line),
              "The file may be cut off. A quote inside a quoted cell is written twice.");
}

void FailRowLength(std::string_view source, int64_t line, size_t cells, size_t columns) {
  throw Error(
      fmt::format("{}, line {}: the row has {} {}, but the table has {} {}.", source, line, cells,
                  cells == 1 ? "cell" : "cells", columns, columns == 1 ? "column" : "columns"),
      cells < columns ? "Mend the row. If it is the last, the file may be cut off."
                      : "Mend the row. A cell that holds the separator needs quotes.");
}

}  // namespace neural::io
