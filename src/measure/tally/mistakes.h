#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "measure/base/archive.h"
#include "measure/rows/row_judge.h"

namespace neural::metrics {

// The wrong answers given with the most confidence.
// `numbers` maps the class indices of what is added to those of this list.
class Mistakes {
 public:
  explicit Mistakes(size_t limit) : limit_(limit) {}

  // `rows` starts at row `begin` of `batch`, and `rows_before` rows came before the batch.
  void Add(const JudgedRows& rows, const PredictionBatch& batch, size_t begin, int64_t rows_before,
           std::span<const int32_t> numbers);
  void Merge(const Mistakes& other, std::span<const int32_t> numbers);
  void Transfer(Archive& archive, size_t classes);

  std::vector<Mistake> Renumbered(std::span<const int32_t> numbers) const;

 private:
  void Offer(Mistake mistake);

  size_t limit_;
  std::vector<Mistake> worst_;  // The most confident first.
};

}  // namespace neural::metrics
