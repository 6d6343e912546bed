#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "neural/io/input_options.h"
#include "read/files/label_file.h"
#include "read/files/table_files.h"

namespace neural::io {

SourceOptions SourceOptionsOf(const InputOptions& reading, const Progress& progress);

// What flags say of the columns, as far as it bears on how they are read.
struct NamedColumns {
  std::vector<std::string> all;    // Any of which may be a path into nested values.
  std::vector<std::string> texts;  // Those among them that are wanted as they are spelled.
  std::function<bool(std::string_view name)> is_text;  // And any others.
};

// The first steps that predictions and a model's input have in common: it adds the columns that
// paths name to a source's tables, and lays the labels beside them.
class ChunkMaker {
 public:
  explicit ChunkMaker(NamedColumns named)
      : named_(std::make_shared<NamedColumns>(std::move(named))) {}

  // Rows are matched by reading.id, or else by their order.
  void AddLabels(std::unique_ptr<TableSource> labels, std::string name, const InputOptions& reading,
                 bool rows_may_lack_labels);
  bool has_labels() const { return labels_ != nullptr; }

  // For the source's Next. It takes the columns that `is_wanted`, and any that the flags name.
  ColumnChoice Choice(std::function<bool(std::string_view name)> is_wanted = {}) const;

  // Hands the tables to `use` as chunks, less those with no rows unless all have none. It may move
  // from them.
  void Add(std::span<Table> tables, ThreadPool& pool,
           const std::function<void(std::span<Chunk>)>& use);

  // After the last tables. Returns how many rows the sources and the matching have left out.
  int64_t Finish(ThreadPool& pool);

 private:
  std::shared_ptr<const NamedColumns> named_;
  std::unique_ptr<LabelFile> labels_;
  std::vector<Chunk> chunks_;
  int64_t skipped_rows_ = 0;
};

}  // namespace neural::io
