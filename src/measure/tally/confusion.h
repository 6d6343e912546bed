#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>

#include "measure/base/archive.h"
#include "measure/rows/row_judge.h"

namespace neural::metrics {

// Rows by label and predicted class. Only cells in use take memory, since classes can be many.
// `numbers` maps the class indices of what is added to those of this tally.
class Confusion {
 public:
  void Add(const JudgedRows& rows, std::span<const int32_t> numbers);
  void Merge(const Confusion& other, std::span<const int32_t> numbers);
  void Transfer(Archive& archive, size_t classes);

  // Fills in all that follows from the matrix. `numbers` maps to the order of `out.classes`.
  void Describe(std::span<const int32_t> numbers, bool has_answers, Evaluation& out) const;

 private:
  std::vector<ConfusionCell> Cells() const;
  void AddCell(int32_t label, int32_t predicted, double rows);

  std::unordered_map<uint64_t, double> cells_;
};

}  // namespace neural::metrics
