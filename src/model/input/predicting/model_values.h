#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/columns/column_kind.h"
#include "model/input/predicting/model_columns.h"
#include "neural/core/error.h"
#include "neural/core/matrix_view.h"
#include "read/table/decimal_marks.h"

namespace neural::io {

// Turns the cells of tables and arrays into the raw rows of a trained model.
class ModelValues {
 public:
  // Both must outlive this.
  ModelValues(const DataInput& input, const ModelInput& model);

  // Makes `rows` all rows of the chunks, which are of one file. `taken` are the columns that are no
  // inputs. Returns what is wrong with each row that has a bad cell, by row.
  std::map<size_t, Error> Read(std::span<Chunk> chunks, std::span<const std::string> taken,
                               data::OwnedRows& rows, ThreadPool& pool);

  // After the last rows: notes the values unlike any that training saw.
  void Finish() const;

 private:
  // For each value of a raw row, its column in a table.
  using Positions = std::vector<std::optional<size_t>>;
  // One chunk, as one task reads it.
  struct Piece {
    Table& table;
    Positions positions;
    size_t first_row = 0;
    MatrixView<float> values;
    std::map<size_t, Error> faults;
    std::map<size_t, data::Oddities> oddities;  // By column.
  };

  std::vector<Piece> Match(std::span<Chunk> chunks, std::span<const std::string> taken);
  void RequireAllColumns() const;
  DecimalMark LearnSpellings(std::span<const Piece> pieces);
  void ReadStrings(std::span<const Piece> pieces, data::OwnedRows& rows) const;
  void ReadArray(Piece& piece) const;
  void ReadCells(Piece& piece, DecimalMark mark) const;
  void ReadNumbers(const Column& cells, size_t input, Piece& piece) const;
  void ReadWords(const Column& cells, size_t input, Piece& piece) const;
  // For a cell, and for what its column says of it.
  void AddFault(size_t row, const std::string& place, const Error& fault, Piece& piece) const;
  // Only the first fault is reported, unless faulty rows are skipped.
  bool WantsFault(size_t row, const Piece& piece) const;
  void CountOddities(std::span<const TextColumn> texts, Piece& piece) const;
  const data::ColumnKind& ReaderOf(size_t input) const { return *readers_[column_of_[input]]; }

  const DataInput& input_;
  const ModelInput& model_;
  DecimalMarks marks_;
  std::vector<size_t> column_of_;  // For each value of a raw row, its column in the model.
  // For each of those columns: its kind as it reads the file `source_`, and whether any table had
  // it.
  std::vector<data::ColumnKindPtr> readers_;
  std::vector<bool> was_present_;
  std::string source_;
  std::map<size_t, data::Oddities> oddities_;
  std::vector<std::string> latest_names_;
  bool has_noted_order_ = false;
};

}  // namespace neural::io
