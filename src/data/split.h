#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/related/groups.h"

namespace neural::data {

// Row numbers, each list ascending.
struct RowSplit {
  std::vector<size_t> training;
  std::vector<size_t> validation;  // For early stopping and the temperature.
  std::vector<size_t> holdout;     // For choosing a threshold.
  std::vector<uint8_t> folds;      // For each validation row, the member that it validates.
};

// How many of `rows` a share stands for: the nearest count, but at least 1 unless the share is 0.
size_t ShareOfRows(double share, size_t rows);

// Whether the times rise from the first row to the last, or fall. A few rows may be out of place,
// as in a log, and a missing time is NaN.
bool AreInTimeOrder(std::span<const double> times);

// Whether they are so in long stretches, each of its own period, as monthly files are in any order.
bool AreInOrderedStretches(std::span<const double> times);

// Sets rows aside: first the holdout, and then those that validate. It looks at no label, so runs
// that share the rows and the seed can be compared row by row.
class RowSplitter {
 public:
  // Whole groups are drawn, each as likely as any other. `groups` must outlive this.
  RowSplitter(const Groups& groups, uint64_t seed);

  // The latest rows are taken. A group counts as of its earliest time, and a row without a time as
  // the earliest of all.
  RowSplitter(const Groups& groups, std::span<const double> times, uint64_t seed);

  // How many rows the first `groups` groups of a random draw have.
  size_t RowsOfFirst(size_t groups) const;

  // Takes as near to `count` rows as it can without parting a group, or the rows of one time, and
  // leaves at least one of those. Returns how many it took, which is 0 where there is only one.
  size_t HoldOut(size_t count);

  bool IsHeldOut(size_t row) const { return parts_[groups_.FirstOf(row)] == Part::kHoldout; }

  // Takes about `validation` further rows, and deals them out to `folds` members. The others train.
  RowSplit Finish(size_t validation, size_t folds) &&;

 private:
  enum class Part : uint8_t { kTraining, kValidation, kHoldout };

  size_t TakeGroups(size_t count, Part part);
  size_t TakeLatestTimes(size_t count);
  void TakeSpells(size_t count, size_t folds, std::span<uint8_t> fold_of);

  const Groups& groups_;
  std::vector<double> times_;    // Of each group, at its first row. Empty for a random split.
  std::vector<uint32_t> order_;  // The groups' first rows, in the order in which they are taken.
  std::vector<Part> parts_;      // Of each group, at its first row.
};

}  // namespace neural::data
