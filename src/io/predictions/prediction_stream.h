#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/bytes/byte_source.h"
#include "io/predictions/batch_builder.h"
#include "io/predictions/label_file.h"
#include "io/table/table_source.h"
#include "neural/io/prediction_reader.h"

namespace neural::io {

// Takes chunks of any format and hands out batches. It holds the first chunks back until more rows
// could no longer change their layout, so the result does not depend on the order of rows. Under
// InputOptions::bounded it holds only so many, and later rows that do not fit are an error.
class PredictionStream {
 public:
  using Consumer = std::function<void(const PredictionBatch&)>;

  // Opens options.labels_file. `pool` must outlive this.
  PredictionStream(InputOptions options, ThreadPool& pool, Progress progress, Consumer consume);

  Memory memory() const { return options_.bounded ? Memory::kBounded : Memory::kGrows; }

  // The ColumnFilter for its chunks.
  bool IsWanted(std::string_view name) const;

  // Adds all the rows of a source, the `part`th of `parts`.
  void Read(ByteSource source, size_t part = 0, size_t parts = 1);

  // The chunks are of one source. It may move from them.
  void Add(std::span<Table> tables);

  // Throws Error if there were no rows, or none that was valid.
  void Finish(std::string_view source);

 private:
  void AddChunks(std::span<Chunk> chunks);
  void Hold(std::span<Chunk> chunks);
  void Begin(Roles roles);
  void RefuseNewScoreColumns(const Table& table);
  void Emit(std::span<const Chunk> chunks);

  InputOptions options_;
  ThreadPool& pool_;
  Progress progress_;
  Consumer consume_;
  ColumnFilter wanted_;
  std::optional<LabelFile> label_file_;

  std::vector<Chunk> chunks_;
  std::vector<Chunk> held_;
  size_t held_rows_ = 0;
  size_t held_values_ = 0;
  size_t next_try_ = 0;  // In held values.

  std::optional<BatchBuilder> builder_;
  Dictionary used_columns_;  // In lower case.
  Dictionary seen_columns_;
  int64_t rows_ = 0;
  int64_t skipped_rows_ = 0;
};

}  // namespace neural::io
