#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "audit/promise_watch.h"
#include "neural/metrics/audit.h"

namespace neural::metrics {

// The counts of a batch whose place in the log is not known yet.
struct HeldBatch {
  int64_t rows = 0;
  int64_t accepted = 0;
  int64_t rejected = 0;
  std::deque<WrongRow> wrong_rows;  // The latest few.
  std::map<size_t, PromiseStanding> of_promise;
};

// Turns the rows of a log into an Audit, in memory that does not grow with them.
class LogMonitor {
 public:
  static constexpr size_t kWrongRowsKept = 1000;

  // `promises` is not empty, and they share the risk evenly. Coverage is watched only with a
  // `group_size`, which is 1 for independent rows. Throws Error for options that do not fit the
  // promises.
  LogMonitor(const std::vector<WatchedPromise>& promises, const AuditOptions& options,
             std::optional<double> group_size);

  // Each row of the log is counted once, with the side that it fell on, if any,
  void CountRow(std::optional<Side> side) {
    ++open_.rows;
    open_.accepted += side == Side::kAccepted ? 1 : 0;
    open_.rejected += side == Side::kRejected ? 1 : 0;
  }
  // then for each promise of its slice,
  void CountFor(size_t promise, bool decided) {
    PromiseStanding& batch = Open(promise);
    ++batch.rows;
    batch.decided += decided ? 1 : 0;
  }
  // and then, if it is in the sample, for the promise that it tests.
  void CountRight(size_t promise) { ++Open(promise).checked; }
  void CountAwaited(size_t promise) { ++Open(promise).awaited; }
  void CountWrong(WrongRow row);

  // These move what was counted since the last batch ended into `held`, and back.
  void SetAside(HeldBatch& held);
  void Resume(HeldBatch held);

  // Ends the batch of the rows since the last call, if there are any. `name` is seldom called.
  void EndBatch(const std::function<std::string()>& name);

  // Call it once, after the last batch has ended.
  Audit Finish(const std::function<std::string()>& last_name) &&;

 private:
  PromiseStanding& Open(size_t promise) {
    PromiseStanding& batch = open_batch_[promise];
    if (batch.rows + batch.checked + batch.awaited == 0) touched_.push_back(promise);
    return batch;
  }
  LogPlace Here(const std::function<std::string()>& name) const;
  void Record(LogPlace place);

  AuditOptions options_;
  Audit audit_;
  std::vector<PromiseWatch> watches_;
  HeldBatch ended_;  // The sum of the batches that have ended.
  HeldBatch open_;   // Its counts for each promise are these instead:
  std::vector<PromiseStanding> open_batch_;
  std::vector<size_t> touched_;          // The promises that have rows in it.
  int64_t batches_between_records_ = 1;  // A power of two.
};

}  // namespace neural::metrics
