#pragma once

#include <cstdint>
#include <optional>

#include "audit/rate_monitor.h"
#include "neural/metrics/evaluation.h"

namespace neural::metrics {

// Notices, without labels, that a threshold decides another share of the rows than it did when it
// was certified. On rows from the same source, the chance that it ever says so is at most `risk`.
class CoverageMonitor {
 public:
  enum class Change { kNone, kFell, kRose };

  // The threshold decided `decided` of the `rows` that certified it, which were a plain sample.
  // Rows in groups of `group_size` may tell as little as one row in so many.
  CoverageMonitor(int64_t rows, int64_t decided, double risk, double group_size = 1);

  // Where the true share lay at that time.
  const Interval& expected() const { return expected_; }

  // Adds a batch, and says how the evidence stands after it.
  Change Add(int64_t rows, int64_t decided);

 private:
  Interval expected_;
  double warning_evidence_;
  std::optional<RateMonitor> undecided_;  // None where the share cannot fall below `expected_`,
  std::optional<RateMonitor> decided_;    // or rise above it.
};

}  // namespace neural::metrics
