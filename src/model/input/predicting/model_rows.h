#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "data/raw_rows.h"
#include "model/input/predicting/model_columns.h"
#include "neural/core/text_column.h"

namespace neural::io {

// Some rows of a model's input.
struct ModelRows {
  data::Rows values;
  bool has_labels = false;
  // With labels: indices into the model's classes, or -1 for one that is missing or no class of
  // it, which `other_labels` then spells. That has an empty text for the other rows.
  std::span<const int32_t> labels;
  TextColumn other_labels = TextColumn();
  std::optional<TextColumn> ids;  // With --id.
  std::vector<TextColumn> kept;
  // With DataLocation::keeps_invalid: 1 for each row that has a bad cell, and whose values are
  // placeholders. It may be empty where there is none.
  std::span<const uint8_t> invalid;
};

// Reads the input as the rows of a trained model, a few megabytes at a time, and keeps the columns
// `keep` as text. `use` is called at least once. With `needs_labels`, each row must have one of the
// model's classes. Throws Error, with the line, for missing columns and bad values.
void ReadModelRows(DataInput& input, const ModelInput& model, const std::vector<std::string>& keep,
                   bool needs_labels, ThreadPool& pool,
                   const std::function<void(const ModelRows&)>& use);

// All of the rows, with their labels. They carry those of the columns `carry` that the input has.
data::RawRows ReadTestRows(DataInput& input, const ModelInput& model,
                           const std::vector<std::string>& carry, ThreadPool& pool);

}  // namespace neural::io
