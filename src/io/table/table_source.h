#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes/byte_source.h"
#include "io/table/table.h"
#include "neural/core/thread_pool.h"

namespace neural::io {

// Whether a column is still of any use. Several threads may ask at once.
using ColumnFilter = std::function<bool(std::string_view name)>;

// One file of any format, as tables.
class TableSource {
 public:
  virtual ~TableSource() = default;

  // The next few megabytes of rows, in tables that may be empty; no tables at
  // the end. They are valid until the next call, and the caller may move from them.
  virtual std::span<Table> Next(ThreadPool& pool, const ColumnFilter& wanted) = 0;

  virtual double share() const = 0;
};

// Picks one of the three below by the content.
std::unique_ptr<TableSource> OpenTable(ByteSource source);

std::unique_ptr<TableSource> OpenCsvTable(ByteSource text);
std::unique_ptr<TableSource> OpenJsonTable(ByteSource text);
std::unique_ptr<TableSource> OpenArrayTable(ByteSource arrays);

// An NPZ or a JSON object may hold other things beside its columns.
struct NamedArray {
  std::string name;
  size_t length = 0;
};

// The length of those that are columns. Throws Error where arrays named as columns differ in it.
size_t ColumnLength(std::span<const NamedArray> arrays, std::string_view source);

}  // namespace neural::io
