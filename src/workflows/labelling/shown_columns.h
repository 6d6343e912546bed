#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "read/files/table_of_texts.h"
#include "workflows/labelling/label_pool.h"

namespace neural::workflows {

// What a labeller sees: columns of the pool, or of a file of data that is joined to it by id.
class ShownColumns {
 public:
  // `pool` must outlive it. Throws Error for a column that gives the model's answer away, unless
  // the job is a review.
  ShownColumns(const LabelPool& pool, const LabellingJob& job, ThreadPool& threads,
               const Progress& progress);

  std::vector<std::string> names() const;
  ShownRow Show(uint32_t row) const;

 private:
  struct Shown {
    const TextColumn* texts;
    bool holds_pictures;
  };

  void ReadData(const LabellingJob& job, ThreadPool& threads, const Progress& progress);
  void Add(const TextColumn& column);
  void ChooseAmongData(const Progress& progress);
  const TextColumn& ColumnToShow(const std::string& name) const;
  bool TellsTheAnswer(std::string_view name) const;
  bool RepeatsTheModel(const TextColumn& column) const;
  bool RepeatsTheConfidences(const TextColumn& column) const;
  bool RepeatsTheAnswers(const TextColumn& column) const;
  size_t RowOfCells(uint32_t row) const { return data_rows_.empty() ? row : data_rows_[row]; }

  const LabelPool& pool_;
  bool is_review_;
  std::optional<io::TableOfTexts> data_;
  std::vector<uint32_t> data_rows_;  // For each row of the pool.
  std::vector<Shown> shown_;
  std::filesystem::path folder_;  // Where the names of pictures start from.
};

}  // namespace neural::workflows
