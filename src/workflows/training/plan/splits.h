#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "data/raw_rows.h"
#include "data/split.h"
#include "neural/workflows/train.h"
#include "workflows/training/rows/relations.h"

namespace neural::workflows {

// Settles which rows do what, and notes why. The holdout comes first, since the defaults that say
// how many rows validate depend on how many it leaves.
class SplitPlanner {
 public:
  // Both must outlive this. Where the order of the rows turns out to allow no useful cut, it clears
  // the relations' `decide_split`. Throws Error if nothing can be held out, or too little is left.
  SplitPlanner(const data::RawRows& rows, Relations& relations, const TrainingOptions& options,
               const Progress& progress);

  // The share of the rows that was asked for. The default is a tenth of them, or of their groups,
  // raised towards the 300 that it takes to certify 99%.
  double holdout() const { return holdout_; }

  const data::Groups& groups() const { return groups_; }

  // The rows outside the holdout that can be learnt from.
  const std::vector<size_t>& rows_left() const { return rows_left_; }

  // `options` have their defaults. An ensemble's validation rows are among its training rows too.
  data::RowSplit Finish(const TrainingOptions& options) &&;

 private:
  void HoldOutAtRandom(const TrainingOptions& options);
  bool HoldOutLatest(size_t count, const TrainingOptions& options, const Progress& progress);

  const data::RawRows& rows_;
  const Relations& relations_;
  double holdout_;
  data::Groups groups_;
  std::optional<data::RowSplitter> splitter_;
  std::vector<size_t> rows_left_;
};

// Says so if the holdout has too few independent rows to certify much.
void NoteSmallHoldout(std::span<const size_t> holdout, const Relations& relations,
                      const TrainingOptions& options, const Progress& progress);

}  // namespace neural::workflows
