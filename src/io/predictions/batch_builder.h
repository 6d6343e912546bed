#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/layout/class_table.h"
#include "io/layout/roles.h"
#include "io/predictions/chunk_scores.h"
#include "neural/core/thread_pool.h"

namespace neural::io {

// Turns chunks into batches by one Roles, and checks every value on the way.
class BatchBuilder {
 public:
  // `options` must outlive this.
  BatchBuilder(Roles roles, const InputOptions& options);

  const Roles& roles() const { return roles_; }
  const std::vector<std::string>& classes() const { return classes_.names(); }

  // The chunks are of one source. The batch is valid until the next call.
  PredictionBatch Build(std::span<const Chunk> chunks, ThreadPool& pool);

 private:
  class ChunkRows;

  // The index of a label's class, or one of the negative codes in the source file.
  int32_t ClassOf(std::string_view label, bool may_add);

  Roles roles_;
  const InputOptions& options_;
  Dictionary score_keys_;
  ClassTable classes_;
  ClassTable slices_;
  ScoreCut cut_;
  Predictions batch_;
};

}  // namespace neural::io
