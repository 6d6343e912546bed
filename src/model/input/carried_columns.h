#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "neural/core/text_column.h"
#include "neural/core/thread_pool.h"
#include "read/files/chunk_maker.h"

namespace neural::io {

// Which columns to carry along as their file spells them, whether or not they are learnt from.
struct ColumnsToCarry {
  struct Named {
    std::string column;
    std::string flag;  // That named it. Without one, the table may lack the column.
  };
  std::vector<Named> named;
  std::function<bool(const Column& first_cells)> also;  // May be empty.

  void AddTo(NamedColumns& columns) const;

  // In the table's order. Throws Error if one that a flag names is not there.
  std::vector<ColumnRef> FindIn(const Table& table) const;
};

class CarriedColumns {
 public:
  explicit CarriedColumns(std::vector<ColumnRef> columns = {});

  // Before the chunks' numbers are read, which changes how they are spelled.
  void Add(std::span<const Chunk> chunks, ThreadPool& pool);

  // Drops the rows for which `labels` is -1.
  void DropUnlabelled(std::span<const int32_t> labels);

  std::vector<TextColumn> Finish() && { return std::move(texts_); }

 private:
  std::vector<ColumnRef> refs_;
  std::vector<TextColumn> texts_;
  std::vector<TextColumn> parts_;  // For each chunk, and kept only for their memory.
};

}  // namespace neural::io
