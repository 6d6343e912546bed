#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/input/model_columns.h"
#include "read/table/decimal_marks.h"
#include "neural/core/error.h"
#include "neural/core/matrix_view.h"

namespace neural::io {

// Turns the cells of tables and arrays into the raw rows of a trained model.
class ModelValues {
 public:
  // Both must outlive this.
  ModelValues(const DataInput& input, const ModelInput& model);

  // Fills `values` with all rows of the chunks, which are of one file. `taken` are the columns that
  // are no inputs. Returns what is wrong with each row that has a bad cell, by row.
  std::map<size_t, Error> Read(std::span<Chunk> chunks, std::span<const std::string> taken,
                               MatrixView<float> values, ThreadPool& pool);

  // After the last rows: notes the texts and numbers unlike any that training saw.
  void Finish() const;

 private:
  // What one task finds in one chunk.
  struct Outcome {
    std::map<size_t, Error> faults;
    std::vector<int64_t> strangers;  // For each input: its values unlike any in training.
  };
  using Positions = std::vector<std::optional<size_t>>;

  bool IsText(size_t input) const;
  bool IsTime(size_t input) const;
  DecimalMark DecideMark(std::span<const Chunk> chunks, std::span<const Positions> positions);
  void ReadArray(const Table& table, MatrixView<float> values, Outcome& outcome) const;
  void ReadNumbers(const Table& table, const Column& cells, size_t input, MatrixView<float> values,
                   Outcome& outcome) const;
  void ReadTexts(const Column& cells, size_t input, MatrixView<float> values,
                 Outcome& outcome) const;
  void ReadTimes(const Table& table, const Column& cells, size_t input, MatrixView<float> values,
                 Outcome& outcome) const;
  // The raw value of a number that fits.
  float ValueOf(double number, size_t input, Outcome& outcome) const;
  bool Fits(double number, size_t input) const;
  Error FaultOf(double number, const std::string& place) const;
  // Whether to describe this row's fault. Only the first is reported, unless faulty rows are
  // skipped.
  bool WantsFault(size_t row, const Outcome& outcome) const;
  void RequireAllColumns() const;

  const DataInput& input_;
  const ModelInput& model_;
  DecimalMarks marks_;
  // For each input: its categories by another spelling, how many values were strangers, and
  // whether any table had its column.
  std::vector<std::map<std::string, float>> other_spellings_;
  std::vector<int64_t> strangers_;
  std::vector<bool> was_present_;
  std::vector<std::string> latest_names_;
  bool has_noted_order_ = false;
};

}  // namespace neural::io
