#include "model/input/carried_columns.h"

#include <algorithm>
#include <optional>

#include "read/table/column_names.h"

namespace neural::io {

void ColumnsToCarry::AddTo(NamedColumns& columns) const {
  for (const Named& wanted : named) {
    if (!wanted.flag.empty()) columns.all.push_back(wanted.column);
    columns.texts.push_back(wanted.column);
  }
}

std::vector<ColumnRef> ColumnsToCarry::FindIn(const Table& table) const {
  const std::vector<std::string> names = table.Names();
  std::vector<bool> is_named(names.size());
  for (const auto& [column, flag] : named) {
    // A position will not do, since the column is known by its name from here on.
    const std::optional<size_t> index = FindName(names, column, table.source);
    if (index && NameKey(names[*index]) == NameKey(column)) {
      is_named[*index] = true;
    } else if (!flag.empty()) {
      FailNoColumn(names, column, table.source, flag);
    }
  }
  std::vector<ColumnRef> found;
  for (size_t i = 0; i < names.size(); ++i) {
    if (is_named[i] ||
        (also && also(table.columns[i]) && std::ranges::count(names, names[i]) == 1)) {
      found.emplace_back(names[i], i, false);
    }
  }
  return found;
}

CarriedColumns::CarriedColumns(std::vector<ColumnRef> columns) : refs_(std::move(columns)) {
  for (const ColumnRef& ref : refs_) texts_.emplace_back(ref.name());
}

void CarriedColumns::Add(std::span<const Chunk> chunks, ThreadPool& pool) {
  parts_.resize(std::max(parts_.size(), chunks.size()));
  for (size_t i = 0; i < refs_.size(); ++i) {
    pool.ParallelFor(chunks.size(), [&](size_t chunk) {
      TextColumn part = std::move(parts_[chunk]);  // Neighbours would share a cache line.
      part.Clear();
      const Column* cells = refs_[i].FindIn(chunks[chunk]);
      for (size_t row = 0, rows = chunks[chunk].rows(); row < rows; ++row) {
        cells == nullptr ? part.Add("") : cells->AddTextTo(row, part);
      }
      parts_[chunk] = std::move(part);
    });
    for (size_t chunk = 0; chunk < chunks.size(); ++chunk) texts_[i].Append(parts_[chunk]);
  }
}

void CarriedColumns::DropUnlabelled(std::span<const int32_t> labels) {
  if (std::ranges::count(labels, -1) == 0) return;
  for (TextColumn& all : texts_) {
    TextColumn kept(all.name());
    for (size_t row = 0; row < labels.size(); ++row) {
      if (labels[row] >= 0) kept.Add(all[row]);
    }
    all = std::move(kept);
  }
}

}  // namespace neural::io
