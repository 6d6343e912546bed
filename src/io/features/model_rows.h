#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "data/raw_rows.h"
#include "io/features/row_source.h"
#include "neural/core/progress.h"
#include "neural/data/encoder.h"

namespace neural::io {

// What a file must be matched to.
struct ModelInput {
  const data::Encoder& encoder;
  const std::vector<std::string>& classes;
  std::string label_column;  // As it was named in training; may be empty.
  size_t table_width = 0;    // Of the training table, with its label and ignored columns.
};

// Reads a source's rows as the raw rows of a trained model. Columns go by name where both sides
// have names, and else by position.
class ModelRowReader {
 public:
  // Throws Error, naming them, for missing columns. All arguments must outlive the reader.
  ModelRowReader(RowSource& source, const ModelInput& model, const Progress& progress);

  // Fills `row`, which has the encoder's inputs(), or returns false at the end.
  bool Next(std::span<float> row);

  // The class of the current row's label, or -1 where the model has no such class.
  int32_t LabelIndex() const;

 private:
  void FindLabelColumn(const std::string& trained_with);
  void MatchByName();
  void MatchByPosition();
  float ReadValue(size_t input);
  void NoteOtherTexts() const;

  RowSource& source_;
  const data::Encoder& encoder_;
  const Progress& progress_;
  std::unordered_map<std::string, int32_t> classes_;  // By LabelKey.
  std::vector<size_t> columns_;                       // Of the source, for each input.
  std::vector<int64_t> other_texts_;                  // How many, for each input.
};

// All of the rows, each of which must have one of the model's classes as its label.
data::RawRows ReadTestRows(RowSource& source, const ModelInput& model, const Progress& progress);

}  // namespace neural::io
