#pragma once

#include <string>
#include <utility>

#include "read/table/table.h"

namespace neural::io {

// Some rows, and beside them the same rows of the file of labels, if there is one.
struct Chunk {
  Table table;
  Table labels;  // A row that has no partner there is blank, with the line 0.

  size_t rows() const { return table.rows(); }
};

// Finds a column by its name, since files and JSON records may differ in their order.
class ColumnRef {
 public:
  ColumnRef(std::string name, size_t position, bool in_label_file)
      : name_(std::move(name)), position_(position), in_label_file_(in_label_file) {}

  const std::string& name() const { return name_; }
  size_t position() const { return position_; }
  bool in_label_file() const { return in_label_file_; }
  const Table& TableIn(const Chunk& chunk) const {
    return in_label_file_ ? chunk.labels : chunk.table;
  }

  // Null if the chunk lacks it. Not for several threads at once.
  const Column* FindIn(const Chunk& chunk) const;
  Column* FindIn(Chunk& chunk) const { return const_cast<Column*>(FindIn(std::as_const(chunk))); }

  // Where sparse rows lack the column, it is made in `blank`. Throws Error where others do,
  // and for a cell that cannot be read: this is for whoever uses the column.
  const Column& In(const Chunk& chunk, Column& blank) const;

 private:
  std::string name_;
  mutable size_t position_;  // Where it was last.
  bool in_label_file_;
};

}  // namespace neural::io
