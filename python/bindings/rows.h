#pragma once

#include <functional>
#include <optional>

#include "neural/io/prediction_reader.h"
#include "neural/workflows/row_reader.h"
#include "support.h"

namespace neural::python {

// Predictions that a caller gave as arrays, a frame or files: what `Source.rows` makes in
// _sources.py. They can be read once.
struct Rows {
  using Consumer = std::function<void(const PredictionBatch&)>;

  // Call it without the GIL.
  void Read(ThreadPool& pool, const Progress& progress, const Consumer& consume) const {
    read(*this, pool, progress, consume);
  }

  // For a workflow, which settles the options itself. All arguments must outlive the result.
  workflows::RowReader Reader(ThreadPool& pool, const Progress& progress) {
    return [this, &pool, &progress](const io::InputOptions& input, const Consumer& consume) {
      options = input;
      Read(pool, progress, consume);
    };
  }

  io::InputOptions options;  // May be changed until they are read.
  size_t values = SIZE_MAX;  // Roughly how many they hold, where that is known; for PoolFor.
  bool are_arrays = false;   // These come as one batch.
  std::optional<int64_t> first_line;  // Of arrays that follow others.
  std::function<void(const Rows&, ThreadPool&, const Progress&, const Consumer&)> read;
};

}  // namespace neural::python
