#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "model/input/data_input.h"
#include "predictions/labels/class_table.h"

namespace neural::io {

// The labels of the rows to train on, whose classes are known only after the last.
class TrainingLabels {
 public:
  // `input` must outlive this.
  TrainingLabels(const DataInput& input, TruthColumns columns)
      : input_(input), columns_(std::move(columns)) {}

  const TruthColumns& columns() const { return columns_; }

  // Throws Error for a missing label, unless such rows are to be skipped.
  void Add(const Chunk& chunk);

  struct Classes {
    std::vector<std::string> names;  // In natural order.
    std::vector<int32_t> of_rows;    // -1 for a row to leave out.
  };
  // Throws Error where the labels cannot be classes.
  Classes Finish() &&;

 private:
  const DataInput& input_;
  TruthColumns columns_;
  Dictionary spelled_;
  // For each of those: its name where all labels are numbers, and where it first stands if it may
  // be a missing value.
  std::vector<std::string> canonical_;
  std::vector<std::string> places_;
  std::vector<int32_t> rows_;  // Indices into all three, or -1.
};

}  // namespace neural::io
