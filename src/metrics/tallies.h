#pragma once

#include "metrics/confusion.h"
#include "metrics/mistakes.h"
#include "metrics/name_index.h"
#include "metrics/rankings.h"
#include "metrics/slices.h"
#include "metrics/threshold_counter.h"
#include "metrics/totals.h"

namespace neural::metrics {

// All that an evaluator keeps once it knows the form of its rows. Each tally can add rows, merge
// with its like, be stored, and describe itself.
class Tallies {
 public:
  Tallies(const Form& form, const EvaluationOptions& options);

  const Form& form() const { return reading_; }
  int64_t rows() const { return rows_; }

  // The batch is checked and of this form, as is `other`.
  void Add(const PredictionBatch& batch, ThreadPool& pool);
  void Merge(const Tallies& other);
  void Transfer(Archive& archive);

  // Fills in `out`, which takes over the rankings.
  void Describe(ThreadPool& pool, Evaluation& out) &&;

 private:
  // The place of each class in the results.
  std::vector<int32_t> OrderClasses(Evaluation& out) const;

  Reading reading_;
  int64_t rows_ = 0;
  NameIndex classes_;
  Totals totals_;
  ThresholdCounter counter_;
  Confusion confusion_;
  Mistakes mistakes_;
  Slices slices_;
  Rankings rankings_;
};

}  // namespace neural::metrics
