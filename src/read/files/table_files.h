#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "read/files/open_table.h"
#include "read/files/part_files.h"

namespace neural::io {

// Files, folders of them and "-" for standard input, one after another as one table. The tables of
// one call are of one file.
class TableFiles final : public TableSource {
 public:
  using Opener = std::function<std::unique_ptr<TableSource>(ByteSource, const SourceOptions&)>;

  // An empty file is an Error, unless it is in a folder or `may_be_empty`.
  TableFiles(const std::vector<std::string>& paths, SourceOptions options, Memory memory,
             bool may_be_empty = false, Opener open = OpenTable);

  std::span<Table> Next(ThreadPool& pool, const ColumnChoice& choice) override;
  double share() const override;

 private:
  std::vector<PartFile> parts_;
  SourceOptions options_;
  Memory memory_;
  bool may_be_empty_;
  Opener open_;
  size_t part_ = 0;
  bool parts_lack_header_ = false;
  std::unique_ptr<TableSource> current_;
};

// What messages call these paths together. Safe to print.
std::string NameOfInput(const std::vector<std::string>& paths);

// Throws Error where standard input is among the paths twice.
void RefuseStandardInputTwice(std::vector<std::string> paths,
                              const std::optional<std::string>& other);

}  // namespace neural::io
