#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/raw_rows.h"
#include "model/input/data_input.h"
#include "model/input/training/training_column.h"
#include "read/table/decimal_marks.h"

namespace neural::io {

// Gathers the columns of a training table into one matrix of raw values.
class TrainingCells {
 public:
  // `input` and `flags` must outlive this.
  TrainingCells(const DataInput& input, const ColumnFlags& flags, const TruthColumns& labels);

  void Add(std::span<Chunk> chunks, ThreadPool& pool);

  // Both of these return the rows with a bad cell, which are to be skipped.
  //
  // Fills in the table's values, columns and decimal mark.
  std::vector<size_t> Finish(data::RawTable& table);

  // Once the table has only rows with a label: reads its dates, and takes out its weights.
  std::vector<size_t> Interpret(data::RawTable& table) const;

 private:
  bool IsLeftOut(const Column& column) const;
  void FindFlaggedColumns(const Table& table);
  void AddNewColumns(const Table& table);
  void MakeRoom(size_t rows);
  MatrixView<float> ValuesOf(size_t column, size_t rows);

  const DataInput& input_;
  const ColumnFlags& flags_;
  std::optional<std::string> weight_;         // As the table spells it.
  std::vector<std::string> left_out_;         // The labels, the id, and those of --ignore.
  std::vector<std::string> nested_left_out_;  // Objects, with all their columns.
  std::vector<std::string> as_text_;          // Those of --categorical and of --text.
  std::vector<std::string> free_text_;
  DecimalMarks marks_;

  std::string first_source_;
  Dictionary seen_;  // The names of all columns.
  std::vector<TrainingColumn> columns_;
  std::vector<ColumnRef> refs_;  // One for each of them.
  std::vector<float> values_;    // [rows_][columns]
  size_t rows_ = 0;
};

}  // namespace neural::io
