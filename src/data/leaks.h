#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/raw_rows.h"

// Signs that held-out figures will be better than those on new rows.
namespace neural::data {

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
