#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "predictions/bind/batch_builder.h"
#include "predictions/bind/chunk_tags.h"
#include "predictions/labels/label_cache.h"

namespace neural::io {

// Adds the rows of one chunk to the builder's batch, whose scores are already gathered.
class BatchBuilder::ChunkRows {
 public:
  ChunkRows(BatchBuilder& builder, const Chunk& chunk, const ChunkScores& scores,
            const ChunkTags* tags, const ChunkTags* predicted_tags);

  // `gathered` is where the scores of the first row stand in the batch, which is further on than
  // the row itself once rows are skipped. Returns the rows that it left out.
  std::vector<size_t> AddAll(size_t gathered);

 private:
  // A column that holds classes, with the answers so far.
  struct ClassCells {
    ClassCells(const Table& owner, const Column& cells, bool keeps_spelling)
        : table(owner), column(cells), among_words(keeps_spelling), cache(cells) {}

    std::string Label(size_t row) const { return LabelAt(column, row, among_words); }

    const Table& table;
    const Column& column;
    bool among_words;
    LabelCache cache;
  };

  // The quick way, for as long as rows are sound and of classes met before. Returns the next row.
  size_t AddKnownRows(size_t first);

  // Throws for a row at fault that may not be skipped. A skipped row must add no class.
  enum class RowState { kComplete, kIgnored, kInvalid };
  RowState StateOf(size_t row);
  RowState Refuse(const RowFault& fault) const;
  RowState StateOfWeight(size_t row) const;

  // A class, or one of the negative codes.
  int32_t& KnownLabel(size_t row);
  int32_t& KnownPrediction(size_t row);
  int32_t NewClass(std::string_view label, const ClassCells& cells, size_t row);
  void CheckSpelling(const ClassCells& cells, size_t row);
  bool MostAreKnown(const ClassCells& cells) const;
  [[noreturn]] void FailUnknownClass(std::string_view label, const ClassCells& cells,
                                     size_t row) const;

  void Add(size_t row, size_t gathered);
  void AddInvalid(size_t row);
  void MarkLastRow(Failure failure);
  bool HasFailed(size_t row) const {
    return !failures_.empty() && failures_[row] != Failure::kNone;
  }
  int32_t SliceAt(ClassCells& by, size_t row);
  void AddLabel(size_t row, size_t gathered);
  int32_t PredictionAt(size_t row, std::span<double> scores);
  void AddPrediction(size_t row, std::span<double> scores);

  BatchBuilder& builder_;
  const Roles& roles_;
  const InputOptions& options_;
  Predictions& batch_;
  const Chunk& chunk_;
  const ChunkScores& scores_;
  const ChunkTags* tags_;  // Null unless the true tags are read.
  const ChunkTags* predicted_tags_;
  // For columns that the chunk does not have as they are needed.
  Column made_labels_;
  Column made_predictions_;
  Column blank_slice_;
  Column blank_weight_;
  ClassCells truth_;
  std::optional<ClassCells> prediction_;
  std::vector<ClassCells> by_;
  const Column* weight_ = nullptr;
  std::vector<Failure> failures_;  // Of replies; else empty.
};

}  // namespace neural::io
