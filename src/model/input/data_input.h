#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/column_rules.h"
#include "model/input/carried_columns.h"
#include "neural/core/error.h"
#include "neural/data/times.h"
#include "predictions/labels/truth_columns.h"
#include "read/files/chunk_maker.h"

namespace neural::io {

// Where the rows to train on or to predict are, as the flags of those commands say it.
struct DataLocation {
  std::vector<std::string> paths;
  std::optional<std::string> label;        // A column, or an array of an NPZ file.
  std::optional<std::string> labels_file;  // A file.
  std::vector<std::string> ignore;         // Columns, or arrays of an NPZ file.
  InputOptions reading;
  // With reading.skip_invalid, a model's bad rows keep their places: see ModelRows::invalid.
  bool keeps_invalid = false;
};

// What the flags of `train` say of the columns that are no labels.
struct ColumnFlags {
  std::vector<std::string> categorical;  // To read as text, whatever they hold.
  std::optional<std::string> weight;
  data::DateOrder date_order = data::DateOrder::kUnknown;
  data::ColumnRules rules;
  ColumnsToCarry carry;
  std::vector<std::string> text;  // Columns of free text, beside those that look like it.

  bool names_a_column() const { return !categorical.empty() || !text.empty() || weight; }
};

// Of an NPZ file that holds both. Any other file is the same for either.
enum class DataPart { kTraining, kTest };

// Arrays and images come as a table of one or two columns of these names, which no file's can have.
// The first has a list a row, in the shape Column::shape.
inline constexpr std::string_view kArrayRows = "\nrows";
inline constexpr std::string_view kArrayLabels = "\nlabels";

inline bool IsArray(const Table& table) {
  return !table.columns.empty() && table.columns.front().name == kArrayRows;
}

// A model's input, with its labels if it has any.
class DataInput {
 public:
  // Opens the location's paths; of an IDX folder, the test set.
  DataInput(DataLocation location, DataPart part, Progress progress);
  // Reads `rows` in their place. `name` is safe to print.
  DataInput(std::unique_ptr<TableSource> rows, std::string name, DataLocation location,
            Progress progress);
  DataInput(const DataInput&) = delete;
  DataInput& operator=(const DataInput&) = delete;

  const std::string& name() const { return name_; }
  const DataLocation& location() const { return location_; }
  const Progress& progress() const { return progress_; }
  double share() const { return rows_->share(); }
  bool has_test_part() const { return has_test_part_; }  // Known once it is read.

  // Hands out all rows, a few megabytes at a time; there is one empty chunk if there is only a
  // header. `named` has the columns that other flags name. Returns how many rows it left out.
  int64_t Read(NamedColumns named, std::string_view activity, ThreadPool& pool,
               const std::function<void(std::span<Chunk>)>& use);

  void NoteRowsLeftOut(int64_t rows) const;  // If any.

  // The labels of an array, of --label or of --labels; none where there are no such. Failing those,
  // with `must_guess`, it goes by the rules of docs/input.md, or throws Error.
  TruthColumns FindLabels(std::span<const Chunk> chunks, bool must_guess) const;

 private:
  std::unique_ptr<TableSource> OpenFile(ByteSource bytes, const SourceOptions& options,
                                        DataPart part);

  DataLocation location_;
  Progress progress_;
  std::string name_;
  bool has_test_part_ = false;
  std::unique_ptr<TableSource> rows_;
};

// Whether the location is one folder, and not of tables.
bool IsFolderOfImages(const DataLocation& location);

// For images, which have their own labels and no columns. `others` says whether a flag outside the
// location names a column.
void RefuseColumnFlags(const DataLocation& location, bool others);

// The values of one row of an array.
inline std::span<const double> ArrayRow(const Column& rows, size_t row) {
  return rows.has_lists() ? rows.Items(row) : rows.numbers().subspan(row, 1);
}

// A cell for a message: `a.csv, line 3, column "x"`.
std::string PlaceOfValue(const Table& table, const Column& column, size_t row);

// The fault, which does not say where it is, at that place.
Error FaultAt(const std::string& place, const Error& fault);

}  // namespace neural::io
