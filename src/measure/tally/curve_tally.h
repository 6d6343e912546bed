#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "measure/ranking/ranking.h"
#include "measure/rows/row_judge.h"

namespace neural::metrics {

// A ranking that keeps every row of this form.
std::unique_ptr<Ranking> MakeRankingFor(const Form& form);

// The rankings of one evaluation: one for each class that has a score, and those of the view.
class CurveTally {
 public:
  CurveTally(const ViewedForm& form, bool bounded);
  CurveTally(const CurveTally& other);
  CurveTally(CurveTally&&) = default;

  // The rankings are independent, so threads may add to different ones at once.
  size_t size() const { return all_.size(); }
  void AddTo(size_t index, const JudgedRows& rows);
  void AddToClass(size_t index, const ScoredRows& rows) { all_[index]->Add(rows); }

  void Merge(const CurveTally& other);
  void Transfer(Archive& archive);

  // Sorts the rankings and fills in all areas. Scored classes come first in `out.per_class`.
  void Describe(ThreadPool& pool, Evaluation& out);

  // These only after Describe().
  const Ranking& of_class(size_t index) const { return *all_[index]; }
  const Ranking& view_by_rank() const { return *all_[view_by_rank_]; }
  const Ranking& view_by_score() const { return *all_[view_by_score_]; }
  Curve ViewCurve() const;
  Curve ClassCurve(size_t index) const;
  // One class against the rest, by its own score; nothing where it has none.
  std::optional<WeightedOutcomes> CountClassAt(size_t index, double threshold) const;

 private:
  size_t classes() const { return form_.scored_classes.size(); }
  ScoreScale ScaleOfClass(size_t index) const;

  ViewedForm form_;
  bool bounded_;
  std::vector<std::unique_ptr<Ranking>> all_;
  // The two differ with logits, where areas go by log-odds and thresholds by probability.
  size_t view_by_rank_ = 0;
  size_t view_by_score_ = 0;
};

}  // namespace neural::metrics
