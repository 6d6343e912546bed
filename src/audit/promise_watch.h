#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>

#include "audit/coverage_monitor.h"
#include "audit/rate_monitor.h"
#include "neural/metrics/audit.h"

namespace neural::metrics {

// Follows one promise from batch to batch: its alarm, when its fall began, and its coverage.
class PromiseWatch {
 public:
  // `risk` bounds the chance of a false alarm, and also that of a false coverage warning.
  PromiseWatch(WatchedPromise promise, double risk, bool watches_coverage);

  // Adds the counts of a batch, which has rows. `place` is called only if the batch is remembered.
  void Add(const PromiseStanding& batch, const std::function<LogPlace()>& place);

  PromiseAudit& audit() { return audit_; }

 private:
  // The latest stretch of batches with the most evidence of a fall (Page's CUSUM). Its start
  // estimates when the fall began.
  struct WinningRun {
    double log_gain = 0;
    LogPlace first;
    PromiseStanding before;
  };

  void ExtendRuns(const PromiseStanding& batch, const std::function<LogPlace()>& place);
  void WatchCoverage(const PromiseStanding& batch, const std::function<LogPlace()>& place);

  PromiseAudit audit_;
  double alarm_evidence_;
  RateMonitor errors_;
  std::optional<CoverageMonitor> coverage_;
  std::array<WinningRun, RateMonitor::kBets> runs_;
};

}  // namespace neural::metrics
