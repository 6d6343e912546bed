#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <list>
#include <optional>

#include "audit/coverage_monitor.h"
#include "audit/rate_monitor.h"
#include "neural/metrics/audit.h"

namespace neural::metrics {

// Adds the counts of `more`.
void AddCounts(const PromiseStanding& more, PromiseStanding& sum);

// Follows one promise from batch to batch: its alarm, when its fall began, and its coverage.
class PromiseWatch {
 public:
  // `risk` bounds the chance of a false alarm, and also that of a false coverage warning.
  // `group_size` is as for LogMonitor.
  PromiseWatch(WatchedPromise promise, double risk, int64_t wait, std::optional<double> group_size);

  // Adds the counts of the log's batch `number`. `place` is called only if the batch is remembered.
  void Add(const PromiseStanding& batch, int64_t number, const std::function<LogPlace()>& place);

  // Call it once, with the number of the log's last batch.
  void Finish(int64_t last);

  PromiseAudit& audit() { return audit_; }

 private:
  // The latest stretch of batches with the most evidence of a fall (Page's CUSUM). Its start
  // estimates when the fall began.
  struct WinningRun {
    double log_gain = 0;
    LogPlace first;
    PromiseStanding before;
  };

  struct RecentBatch {
    int64_t number;
    PromiseStanding counts;
  };

  // Adds the recent batches up to this one to `worst_case_`.
  void SettleUpTo(int64_t number, bool awaited_are_wrong);
  void ExtendRuns(const PromiseStanding& batch, const std::function<LogPlace()>& place);
  void WatchCoverage(const PromiseStanding& batch, const std::function<LogPlace()>& place);

  PromiseAudit audit_;
  double alarm_evidence_;
  int64_t wait_;
  // Counts awaited rows as right, so a late label never takes an alarm back, whatever made it late.
  RateMonitor errors_;
  // Counts them as wrong, once they are overdue. It parts from `errors_` at the first of them.
  std::optional<RateMonitor> worst_case_;
  std::list<RecentBatch> recent_;
  std::optional<CoverageMonitor> coverage_;
  std::array<WinningRun, RateMonitor::kBets> runs_;
};

}  // namespace neural::metrics
