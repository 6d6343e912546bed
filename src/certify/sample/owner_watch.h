#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "neural/core/predictions.h"

namespace neural::metrics {

// Tells whether the rows of a stream share owners, in a fixed amount of memory. Of each column it
// keeps the values with the least hashes, which are the same in whatever order the rows come.
class OwnerWatch {
 public:
  using Hashes = std::map<std::string, std::vector<uint64_t>>;

  // The columns `by` are no owners.
  void Add(const PredictionBatch& batch, std::span<const std::string> by);

  // Adds the rows of another watch.
  void Merge(const Hashes& other);

  bool FoundRelatedRows() const;
  const Hashes& hashes() const { return hashes_; }

 private:
  Hashes hashes_;  // For each column they ascend, and one that repeats is there twice.
};

}  // namespace neural::metrics
