#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/input/data_input.h"
#include "neural/data/encoder.h"

namespace neural::io {

// What a file must be matched to.
struct ModelInput {
  const data::Encoder& encoder;
  const std::vector<std::string>& classes;
  std::string label_column;          // As it was named in training; may be empty.
  size_t table_width = 0;            // Of the training table, with its label and ignored columns.
  std::optional<char> decimal_mark;  // Of the training table, where its numbers showed one.
  bool has_numbered_labels =
      false;  // In training, the label 0 stood for the first class, and so on.
};

// The column that is named as the label was in training, or "label"; none if the table has neither.
TruthColumns FindLabelsAsInTraining(const Table& table, const ModelInput& model);

// For each of the model's inputs, the position of its column, or nothing where these sparse rows
// lack it. Columns go by name where both sides have names, and else by position, less those that
// are `taken`. Throws Error, naming them, for missing columns.
std::vector<std::optional<size_t>> MatchColumns(const Table& table, const ModelInput& model,
                                                std::span<const std::string> taken);

[[noreturn]] void FailMissingColumns(std::string_view source, std::span<const std::string> missing,
                                     std::span<const std::string> present);

// Throws Error where the rows of an array do not fit the model.
void CheckArrayRows(const Table& table, const data::Encoder& encoder);

// Whether MatchColumns goes by name.
bool GoesByName(const Table& table, const ModelInput& model);

}  // namespace neural::io
