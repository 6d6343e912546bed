#pragma once

#include <cstdint>

#include "core/hash.h"
#include "neural/core/text_column.h"
#include "neural/policy/policy.h"

namespace neural::policy {

// Picks rows for a person to check, of those that none would otherwise see.
class AuditSample {
 public:
  // Throws Error for a share outside 0..1, and for a policy of tags.
  AuditSample(const Policy& policy, double share, uint64_t seed);

  // Goes by the row's id where there are `ids`, so that it is picked or not wherever it stands.
  // Otherwise by its place in the stream, in which `earlier_rows` came before its batch.
  bool Picks(Action action, const TextColumn* ids, size_t row, uint64_t earlier_rows) const {
    if (action == Action::kReview) return false;
    return Random(seed_, ids != nullptr ? HashBytes((*ids)[row]) : earlier_rows + row).Uniform() <
           share_;
  }

 private:
  double share_;
  uint64_t seed_;
};

}  // namespace neural::policy
