#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "data/origin.h"
#include "data/raw_rows.h"
#include "read/table/table.h"
#include "neural/core/progress.h"

namespace neural::io {

// Reads one column of a training table in a single pass, while finding out whether it holds
// numbers or text. As long as it may be text, each value is the index of its cell's text.
class TrainingColumn {
 public:
  TrainingColumn(std::string name, bool always_text)
      : name_(std::move(name)), always_text_(always_text) {}

  const std::string& name() const { return name_; }

  // Whether it has shown nothing but numbers so far, these cells included. They must be shown here
  // before they are read.
  bool StaysNumeric(const Column& cells);

  // `values` is this column in all rows so far, and those of the table are the last. Earlier ones
  // are rewritten once it is plain that the column holds numbers.
  void Read(const Table& table, const Column& cells, MatrixView<float> values);

  // Settles the kind of the column, whose values are `all`. Throws Error for a few texts among many
  // numbers, which are more likely slips than categories.
  data::RawColumn Finish(MatrixView<float> all, bool may_have_origin, const Progress& progress);

 private:
  struct Text {
    double number = kNoNumber;  // What it reads as.
    size_t cells = 0;
  };

  int32_t IndexOfText(const Table& table, const Column& cells, size_t row);
  void ReadNumbers(const Table& table, const Column& cells, MatrixView<float> values);
  void BecomeNumeric(MatrixView<float> values);
  std::vector<std::string> MergeSpellings(MatrixView<float> all) const;

  std::string name_;
  bool always_text_;
  bool has_shown_text_ = false;
  bool is_numeric_ = false;
  data::OriginFinder origin_;
  Dictionary spelled_;
  std::vector<Text> texts_;
  // Where they stand and what they are, for a message.
  std::string first_text_;
  std::optional<std::pair<std::string, double>> first_too_large_;
};

}  // namespace neural::io
