#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "data/raw_rows.h"
#include "model/columns/origin.h"
#include "neural/core/error.h"
#include "neural/core/progress.h"
#include "read/table/table.h"

namespace neural::io {

// Such as "unknown" or "TBD", which is a gap among numbers or dates, and a category among others.
bool IsWordForUnknown(std::string_view word);

// Reads one column of a training table in a single pass, while finding out whether it holds
// numbers or text. As long as it may be text, each value is the index of its cell's text.
class TrainingColumn {
 public:
  struct Options {
    bool always_text = false;
    bool skip_invalid = false;
    data::ColumnRules rules;
  };

  TrainingColumn(std::string name, Options options) : name_(std::move(name)), options_(options) {}

  const std::string& name() const { return name_; }

  // Whether it may still hold numbers, these cells included. They must be shown here before they
  // are read.
  bool StaysNumeric(const Column& cells);

  // `values` is this column in all rows so far, and those of the table are the last. Earlier ones
  // are rewritten once it is plain that the column holds numbers.
  void Read(const Table& table, const Column& cells, MatrixView<float> values);

  // Settles the kind of the column, whose values are `all`. A few texts among many numbers are more
  // likely slips than categories: for these, and for numbers that are too large, it throws Error
  // or, with skip_invalid, adds their rows to `bad_rows`.
  data::RawColumn Finish(MatrixView<float> all, std::vector<size_t>& bad_rows,
                         const Progress& progress);

 private:
  struct Text {
    double number = kNoNumber;  // What it reads as.
    size_t cells = 0;
  };
  // A word among numbers, or a number that is too large.
  struct Misfit {
    std::string word;  // In lower case; empty for a number.
    Error fault;       // Of its first cell.
    std::vector<size_t> rows;
  };

  int32_t IndexOfText(const Table& table, const Column& cells, size_t row);
  size_t AddMisfit(const Table& table, const Column& cells, size_t row, double number);
  void ReadNumbers(const Table& table, const Column& cells, size_t first, MatrixView<float> values);
  void BecomeNumeric(MatrixView<float> values);
  bool HoldsNumbers(const Progress& progress) const;
  bool MeansUnknown(const std::string& word, size_t cells) const;
  data::RawColumn FinishNumbers(MatrixView<float> all, std::vector<size_t>& bad_rows,
                                const Progress& progress);

  std::string name_;
  Options options_;
  Dictionary words_shown_;  // The first few that are no numbers.
  bool has_shown_text_ = false;
  bool is_numeric_ = false;
  data::OriginFinder origin_;
  Dictionary spelled_;
  std::vector<Text> texts_;
  std::string first_text_;  // Where it stands and what it is, for a message.
  Dictionary misfit_words_;
  std::vector<Misfit> misfits_;  // One for each of those.
};

}  // namespace neural::io
