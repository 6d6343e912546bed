#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "neural/core/progress.h"
#include "neural/core/thread_pool.h"
#include "read/table/reply_columns.h"
#include "read/table/table.h"

namespace neural::io {

enum class ColumnUse : uint8_t {
  kNone,    // It may be left without rows.
  kValues,  // Numbers, words and lists.
  kText,    // The same, and each cell keeps its spelling as a word: a nested value its JSON.
};

// What a column is needed for; `position` counts from 0. Several threads may ask at once. A
// column that a file's rows were not needed of must not be needed of its later rows.
using ColumnChoice = std::function<ColumnUse(std::string_view name, size_t position)>;

// How a file is to be read.
struct SourceOptions {
  std::optional<std::string> encoding;
  DecimalMark decimal_mark = DecimalMark::kUnknown;
  bool skips_totals = false;         // A last row of totals is left out, rather than refused.
  std::optional<bool> has_header;    // Given, or known from another part of the same table.
  Progress progress;                 // For notes on what was assumed or skipped.
  std::optional<std::string> sheet;  // Of a workbook that has several.
  std::optional<char> separator;
  std::optional<ReplyOptions> replies;
  bool keeps_empty_rows = false;   // For answers that only their order ties to the rows.
  bool keeps_empty_pairs = false;  // The same in two columns alone: no tags, and none predicted.
};

// One file of any format, as tables.
class TableSource {
 public:
  virtual ~TableSource() = default;

  // The next few megabytes of rows, in tables that may be empty; no tables at the end. They are
  // valid until the next call, and the caller may move from them. A file with a header and no rows
  // gives one empty table.
  virtual std::span<Table> Next(ThreadPool& pool, const ColumnChoice& choice) = 0;

  // The share that has been read: 0..1, or negative when unknown.
  virtual double share() const = 0;
};

// An NPZ or a JSON object may hold other things beside its columns.
struct NamedArray {
  std::string name;
  size_t length = 0;
};

// The length of those that are columns. Throws Error where arrays named as columns differ in it.
size_t ColumnLength(std::span<const NamedArray> arrays, std::string_view source);

}  // namespace neural::io
