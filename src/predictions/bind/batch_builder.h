#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "neural/core/progress.h"
#include "neural/core/thread_pool.h"
#include "predictions/bind/chunk_scores.h"
#include "predictions/bind/chunk_tags.h"
#include "predictions/bind/reply_judge.h"
#include "predictions/bind/roles.h"
#include "predictions/bind/score_cut.h"
#include "predictions/labels/class_matcher.h"

namespace neural::io {

// Turns chunks into batches by their Roles, and checks every value on the way.
class BatchBuilder {
 public:
  // `options` must outlive this.
  BatchBuilder(Roles roles, const InputOptions& options);
  BatchBuilder(const BatchBuilder&) = delete;
  BatchBuilder& operator=(const BatchBuilder&) = delete;

  const Roles& roles() const { return roles_; }

  // The chunks are of one source. The batch is valid until the next call.
  PredictionBatch Build(std::span<const Chunk> chunks, ThreadPool& pool);

  // After the last batch: says what the user should know of the rows.
  void NoteRows(const Progress& progress) const;

 private:
  class ChunkRows;

  // Empty unless `cells` has columns. Sizes `out` for all rows.
  std::vector<ChunkTags> TagsOf(std::span<const Chunk> chunks, const std::optional<TagCells>& cells,
                                TagSide side, std::vector<uint8_t>& out) const;
  void AddTexts(std::span<const Chunk> chunks, std::span<const std::vector<size_t>> skipped,
                ThreadPool& pool);

  Roles roles_;
  const InputOptions& options_;
  Dictionary score_keys_;
  ClassMatcher classes_;
  ClassTable tag_names_;
  ClassTable slices_;
  ScoreCut cut_;
  std::optional<ReplyJudge> replies_;
  Dictionary ids_;
  Predictions batch_;

  int64_t ignored_rows_ = 0;
  int64_t unknown_tags_ = 0;
  int64_t unanswered_rows_ = 0;
  int64_t overruled_rows_ = 0;   // Whose prediction is not the class of the highest score.
  std::string merged_spelling_;  // The first label such as 1.0 that was taken for 1.
};

}  // namespace neural::io
