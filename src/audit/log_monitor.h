#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "audit/promise_watch.h"
#include "neural/metrics/audit.h"

namespace neural::metrics {

// Turns the rows of a log into an Audit, in memory that does not grow with them.
class LogMonitor {
 public:
  static constexpr size_t kWrongRowsKept = 1000;

  // `promises` is not empty, and they share the risk evenly. Coverage can be watched only where
  // rows are independent. Throws Error for options that do not fit the promises.
  LogMonitor(const std::vector<WatchedPromise>& promises, const AuditOptions& options,
             bool watches_coverage);

  // Each row of the log is counted once, with the side that it fell on, if any,
  void CountRow(std::optional<Side> side) {
    ++audit_.rows;
    audit_.accepted += side == Side::kAccepted ? 1 : 0;
    audit_.rejected += side == Side::kRejected ? 1 : 0;
  }
  // then for each promise of its slice,
  void CountFor(size_t promise, bool decided) {
    PromiseStanding& batch = open_batch_[promise];
    if (batch.rows++ == 0) touched_.push_back(promise);
    batch.decided += decided ? 1 : 0;
  }
  // and then, if it was checked, for the promise that it tests.
  void CountRight(size_t promise) {
    ++audit_.checked;
    ++open_batch_[promise].checked;
  }
  void CountWrong(WrongRow row);

  // Ends the batch of the rows since the last call, if there are any. `name` is seldom called.
  void EndBatch(const std::function<std::string()>& name);

  // Call it once, after the last batch has ended.
  Audit Finish(const std::function<std::string()>& last_name) &&;

 private:
  LogPlace Here(const std::function<std::string()>& name) const;
  void Record(LogPlace place);

  AuditOptions options_;
  Audit audit_;
  std::vector<PromiseWatch> watches_;
  std::vector<PromiseStanding> open_batch_;  // One a promise.
  std::vector<size_t> touched_;              // The promises that have rows in it.
  int64_t rows_in_ended_batches_ = 0;
  int64_t batches_between_records_ = 1;  // A power of two.
};

}  // namespace neural::metrics
