#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "read/files/chunk.h"
#include "read/table/table_source.h"

namespace neural::io {

// The file of --labels, whose rows are laid beside those of the main input.
class LabelFile {
 public:
  virtual ~LabelFile() = default;

  // Fills chunk.labels, or throws Error where the two do not hold the same rows.
  virtual void Attach(Chunk& chunk, ThreadPool& pool) = 0;

  // After the last chunk. Returns how many labels had no partner, or throws Error for the first.
  virtual int64_t Finish(ThreadPool& pool) = 0;
};

// Row for row. `name` is safe to print.
std::unique_ptr<LabelFile> LabelsInOrder(std::unique_ptr<TableSource> labels, std::string name,
                                         ColumnChoice choice);

struct IdMatching {
  std::string id;         // The column of the rows,
  std::string labels_id;  // and that of the labels, if it is called otherwise.
  bool rows_may_lack_labels = false;
  bool labels_may_lack_rows = false;
  bool rows_may_repeat = false;  // Each then gets the label of its id.
};

// In any order. It holds all labels in memory, and nothing of the other rows.
std::unique_ptr<LabelFile> LabelsById(std::unique_ptr<TableSource> labels, std::string name,
                                      ColumnChoice choice, IdMatching matching);

}  // namespace neural::io
