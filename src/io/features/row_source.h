#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/arrays/array_reader.h"
#include "io/csv/table_reader.h"
#include "io/features/label_stream.h"
#include "neural/data/dataset.h"

namespace neural::io {

// Where the rows to train on or to predict are, as the flags of those commands say it.
struct DataLocation {
  std::string path;
  std::optional<std::string> label;        // A column, or an array of an NPZ file.
  std::optional<std::string> labels_file;  // A file.
  std::vector<std::string> ignore;         // Columns, or arrays of an NPZ file.
};

// Of an NPZ file that holds both. Any other file is the same for either.
enum class DataPart { kTraining, kTest };

// The rows of a table, an array or a set of images, one at a time, each with its label if any.
class RowSource {
 public:
  RowSource(ByteSource bytes, const DataLocation& location, DataPart part);
  RowSource(data::Dataset images, std::string_view name);

  const std::string& name() const { return name_; }  // Safe to print.
  double share() const;                              // Negative when unknown.

  // Null for arrays and images, whose rows are numbers() in the shape row_shape().
  const TableReader* table() const { return table_ ? &*table_ : nullptr; }
  size_t width() const { return width_; }
  const std::vector<size_t>& row_shape() const { return row_shape_; }
  bool holds_integers() const;
  bool has_test_part() const { return has_test_part_; }

  bool has_labels() const { return labels_.has_value() || label_column_.has_value(); }
  std::optional<size_t> label_column() const { return label_column_; }
  void set_label_column(size_t column) { label_column_ = column; }

  // Throws Error where there are more labels than rows, or fewer.
  bool Next();
  std::span<const double> numbers() const { return numbers_; }
  const std::string& label() const { return label_; }  // Canonical; empty where it is missing.

  // The current row, or one of its cells, for a message: `a.csv, line 3, column "x"`.
  std::string Place() const;
  std::string Place(size_t column) const;

  // A cell of the current row as float32, or NaN if it is missing. Nothing for other text. Throws
  // Error for a number that is infinite or too large.
  std::optional<float> NumberAt(size_t column) const;

 private:
  void OpenArrayRows(ByteSource bytes, const DataLocation& location, DataPart part);
  bool NextValues();

  std::string name_;
  std::optional<TableReader> table_;
  std::optional<ArrayReader> array_;
  data::Dataset images_;
  size_t width_ = 0;
  std::vector<size_t> row_shape_;
  bool has_test_part_ = false;
  std::optional<LabelStream> labels_;
  std::optional<size_t> label_column_;

  size_t rows_ = 0;
  std::vector<double> numbers_;
  std::string label_;
};

// Opens `location`; of an IDX folder, the test set.
RowSource OpenRows(const DataLocation& location, DataPart part);

}  // namespace neural::io
