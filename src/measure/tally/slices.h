#pragma once

#include <memory>
#include <span>
#include <vector>

#include "measure/ranking/ranking.h"
#include "measure/rows/row_judge.h"
#include "measure/tally/name_index.h"
#include "measure/tally/threshold_counter.h"

namespace neural::metrics {

// The view's figures for each group of rows.
class Slices {
 public:
  Slices(Form form, EvaluationOptions options);

  // Makes room for a batch's slices, and returns their numbers here.
  std::vector<int32_t> Number(std::span<const std::string> names);
  // `slices` holds, row by row, a slice for each column that the rows are sliced by. Multilabel
  // rows have a run of scores, ranks, flags and weights for each tag.
  void Add(const JudgedRows& rows, std::span<const int32_t> slices,
           std::span<const int32_t> numbers);
  void Merge(const Slices& other);
  void Transfer(Archive& archive);

  // In natural order of their names.
  std::vector<Slice> Describe(ThreadPool& pool) &&;

 private:
  struct Tally {
    Tally(const Form& form, const EvaluationOptions& options);
    Tally(const Tally& other);
    Tally(Tally&&) noexcept = default;

    int64_t rows = 0;
    double weight = 0;
    double right = 0;
    ThresholdCounter counter;
    std::unique_ptr<Ranking> ranking;  // None without scores, or when bounded.
    std::vector<uint32_t> waiting;     // Its rows among those being added.
  };

  Form form_;
  EvaluationOptions options_;
  NameIndex names_;
  std::vector<Tally> tallies_;
};

}  // namespace neural::metrics
