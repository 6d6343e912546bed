#pragma once

#include <vector>

#include "measure/tags/tag_judge.h"
#include "measure/tally/curve_tally.h"
#include "measure/tally/mistakes.h"
#include "measure/tally/slices.h"
#include "measure/tally/threshold_counter.h"

namespace neural::metrics {

// As Tallies, for rows with any number of tags. Each tag is measured against the rest, and the
// evaluation's view pools them all.
class TagTallies {
 public:
  TagTallies(const Form& form, const EvaluationOptions& options);

  const Form& form() const { return form_; }
  int64_t rows() const { return rows_; }

  // The batch is checked and of this form, as is `other`.
  void Add(const PredictionBatch& batch, ThreadPool& pool);
  void Merge(const TagTallies& other);
  void Transfer(Archive& archive);

  // Fills in `out`, which takes over the rankings.
  void Describe(ThreadPool& pool, Evaluation& out) &&;

 private:
  size_t tags() const { return form_.scored_classes.size(); }
  void AddToTag(size_t tag, const JudgedTags& judged);
  void DescribeTags(Evaluation& out) const;
  void DescribeMistakes(Evaluation& out) const;

  ViewedForm form_;
  std::vector<double> thresholds_;
  int64_t rows_ = 0;
  double weight_ = 0;
  double all_right_ = 0;
  std::vector<ThresholdCounter> counters_;  // Of each tag, at `thresholds_` and at 0.5.
  std::vector<ThresholdCounter> answers_;   // Of each tag, where the rows have predicted tags.
  std::vector<int32_t> codes_;  // Those of JudgedTags, which stand for the mistakes' classes.
  Mistakes mistakes_;
  Slices slices_;
  CurveTally rankings_;
};

}  // namespace neural::metrics
