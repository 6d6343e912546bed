#pragma once

#include <optional>

#include "measure/tally/confusion.h"
#include "measure/tally/curve_tally.h"
#include "measure/tally/mistakes.h"
#include "measure/tally/name_index.h"
#include "measure/tally/slices.h"
#include "measure/tally/threshold_counter.h"
#include "measure/tally/totals.h"

namespace neural::metrics {

// All that an evaluator keeps once it knows the form of its rows. Each tally can add rows, merge
// with its like, be stored, and describe itself.
class Tallies {
 public:
  Tallies(const Form& form, const EvaluationOptions& options);

  const Form& form() const { return form_; }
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

  ViewedForm form_;
  int64_t rows_ = 0;
  NameIndex classes_;
  Totals totals_;
  ThresholdCounter counter_;
  Confusion confusion_;
  Mistakes mistakes_;
  Slices slices_;
  CurveTally rankings_;
  std::optional<Slices> by_class_;
};

}  // namespace neural::metrics
