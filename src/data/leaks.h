#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/raw_rows.h"

// Signs that held-out figures will be better than those on new rows.
namespace neural::data {

// The columns that look like a row id: they hold no value twice, and are text, or are whole
// numbers that run in order, lie close together or are named like an id. Times are not.
std::vector<size_t> FindRowIds(const RawTable& table);

// The columns whose value, or the lack of one, all but settles the label by itself.
std::vector<size_t> FindGiveaways(const RawTable& table);

// Finds rows whose inputs equal those of a training row, whatever their labels.
class TwinFinder {
 public:
  TwinFinder(const RawRows& rows, std::span<const size_t> training);

  bool HasTwin(const RawRows& rows, size_t row) const;

 private:
  std::vector<uint64_t> hashes_;  // Ascending.
};

}  // namespace neural::data
