#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "neural/core/predictions.h"
#include "neural/core/progress.h"
#include "neural/core/thread_pool.h"
#include "neural/io/prediction_reader.h"

namespace neural::io {

// Some rows of one column of a data frame, in memory that someone else owns. It holds numbers if
// `numbers` has any columns, and otherwise text.
struct FrameColumn {
  std::string name;

  // One column for a number a row, or several for a list a row. NaN is a missing value.
  ScoreMatrix numbers;

  // For each row an index into `dictionary`, or a negative number for a missing value. Give
  // booleans as the text "false" and "true".
  std::span<const int32_t> codes;
  std::vector<std::string> dictionary;
};

// Reads predictions from columns in memory, by the same rules as ReadPredictions reads a file.
// Rows reach `consume` during Add or Finish, as soon as their layout is certain.
class FrameReader {
 public:
  // `name` stands for the frame in messages, which count its rows from 1. `pool` must outlive this.
  FrameReader(std::string_view name, const InputOptions& options, ThreadPool& pool,
              const Progress& progress, std::function<void(const PredictionBatch&)> consume);
  ~FrameReader();

  // The next rows. Keeps no pointer into them. Throws Error for bad input, such as columns of
  // different length; the reader is then of no more use.
  void Add(std::span<const FrameColumn> columns);

  // Call once, after the last rows. Throws Error if there were none.
  void Finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace neural::io
