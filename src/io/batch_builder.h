#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/chunk_scores.h"
#include "io/class_table.h"
#include "io/reading.h"
#include "neural/core/thread_pool.h"

namespace neural::io {

// Turns chunks into batches by one Reading, and checks every value on the way.
class BatchBuilder {
 public:
  // `options` must outlive this.
  BatchBuilder(Reading reading, const InputOptions& options);

  const Reading& reading() const { return reading_; }
  const std::vector<std::string>& classes() const { return classes_.names(); }

  // The chunks are of one source. The batch is valid until the next call.
  PredictionBatch Build(std::span<const Chunk> chunks, ThreadPool& pool);

 private:
  class ChunkRows;

  // The index of a label's class, or one of the negative codes in the source file.
  int32_t ClassOf(std::string_view label, bool may_add);

  Reading reading_;
  const InputOptions& options_;
  Dictionary score_keys_;
  ClassTable classes_;
  ClassTable slices_;
  ScoreCut cut_;
  Predictions batch_;
};

}  // namespace neural::io
