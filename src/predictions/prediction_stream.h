#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "neural/io/prediction_reader.h"
#include "predictions/bind/batch_builder.h"
#include "predictions/guess/finding.h"
#include "read/files/chunk_maker.h"
#include "read/json/replies_in_cells.h"
#include "read/table/decimal_marks.h"

namespace neural::io {

// Takes tables of any format and hands out batches. It holds the first rows back until more could
// no longer change their layout, so the result does not depend on the order of rows. Under
// InputOptions::bounded it holds only so many, and later rows that do not fit are an error.
class PredictionStream {
 public:
  using Consumer = std::function<void(const PredictionBatch&)>;

  // Opens options.labels_file. `pool` must outlive this.
  PredictionStream(InputOptions options, ThreadPool& pool, Progress progress, Consumer consume);
  PredictionStream(const PredictionStream&) = delete;
  PredictionStream& operator=(const PredictionStream&) = delete;

  // How to open what it is to read.
  Memory memory() const { return options_.bounded ? Memory::kBounded : Memory::kGrows; }
  SourceOptions source_options() const;
  const ColumnChoice& choice() const { return choice_; }

  // Each adds rows: all of some files or of a source, or tables of one source, which it may move
  // from. `name` is safe to print.
  void Read(const std::vector<std::string>& paths);
  void Read(TableSource& source, std::string_view name);
  void Add(std::span<Table> tables);

  // Throws Error if labels are required and there were no rows, or none that was valid.
  void Finish(std::string_view name);

 private:
  bool IsWanted(std::string_view name) const;
  void LayOutReplies(std::span<Table> tables);
  void AttachLabels();
  void Hold(std::span<Chunk> chunks);
  Finding<Roles> FindRolesOfHeldRows() const;
  void Begin(Roles roles);
  void RefuseNewScoreColumns(const Table& table);
  void Emit(std::span<Chunk> chunks);

  InputOptions options_;
  ThreadPool& pool_;
  Progress progress_;
  Consumer consume_;
  ChunkMaker chunks_;
  ColumnChoice choice_;
  DecimalMarks marks_;
  std::optional<RepliesInCells> replies_;
  bool has_batch_ids_ = false;
  std::unique_ptr<TableSource> labels_;  // Until the first rows tell how they are matched.

  std::vector<Chunk> held_;
  size_t held_rows_ = 0;
  size_t held_values_ = 0;
  size_t next_try_ = 0;  // In held values.

  std::optional<BatchBuilder> builder_;
  Dictionary used_columns_;  // By NameKey.
  Dictionary seen_columns_;
  PredictionBatch latest_;
  int64_t rows_ = 0;
  int64_t skipped_rows_ = 0;
};

}  // namespace neural::io
