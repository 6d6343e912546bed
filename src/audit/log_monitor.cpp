#include "audit/log_monitor.h"

#include <algorithm>
#include <utility>

#include "audit/detection_plan.h"

namespace neural::metrics {
namespace {

constexpr size_t kMostRecords = 128;

template <typename T>
void KeepEverySecond(std::vector<T>& records) {
  for (size_t i = 1; i < records.size(); i += 2) records[i / 2] = std::move(records[i]);
  records.resize(records.size() / 2);
}

}  // namespace

LogMonitor::LogMonitor(const std::vector<WatchedPromise>& promises, const AuditOptions& options,
                       bool watches_coverage)
    : options_(options), open_batch_(promises.size()) {
  options.Check();
  if (options.detect) RequireFall(promises, *options.detect);
  const double risk = (1 - options.level) / static_cast<double>(promises.size());
  audit_.level = options.level;
  audit_.alarm_evidence = 1 / risk;
  for (const WatchedPromise& promise : promises) {
    watches_.emplace_back(promise, risk, watches_coverage);
  }
}

void LogMonitor::CountWrong(WrongRow row) {
  CountRight(row.promise);
  ++open_batch_[row.promise].wrong;
  // A ring: the newest row takes the place of the oldest.
  const size_t slot = static_cast<size_t>(audit_.wrong++) % kWrongRowsKept;
  if (slot == audit_.wrong_rows.size()) audit_.wrong_rows.emplace_back();
  audit_.wrong_rows[slot] = std::move(row);
}

void LogMonitor::EndBatch(const std::function<std::string()>& name) {
  if (audit_.rows == rows_in_ended_batches_) return;
  rows_in_ended_batches_ = audit_.rows;
  ++audit_.batches;
  const std::function<LogPlace()> place = [this, &name] { return Here(name); };
  for (const size_t promise : touched_) {
    watches_[promise].Add(std::exchange(open_batch_[promise], {}), place);
  }
  touched_.clear();

  if ((audit_.batches & (batches_between_records_ - 1)) != 0) return;
  Record(place());
  if (audit_.timeline.size() < kMostRecords) return;
  batches_between_records_ *= 2;
  KeepEverySecond(audit_.timeline);
  for (PromiseWatch& watch : watches_) KeepEverySecond(watch.audit().history);
}

Audit LogMonitor::Finish(const std::function<std::string()>& last_name) && {
  if (audit_.batches % batches_between_records_ != 0) Record(Here(last_name));
  for (PromiseWatch& watch : watches_) audit_.promises.push_back(std::move(watch.audit()));

  std::vector<WrongRow>& ring = audit_.wrong_rows;
  std::ranges::rotate(ring, ring.begin() + audit_.wrong % static_cast<int64_t>(kWrongRowsKept));
  std::ranges::reverse(ring);

  if (options_.detect) audit_.plan = PlanDetection(audit_, options_);
  return std::move(audit_);
}

LogPlace LogMonitor::Here(const std::function<std::string()>& name) const {
  return {audit_.batches, name(), audit_.rows, audit_.checked};
}

void LogMonitor::Record(LogPlace place) {
  audit_.timeline.push_back(std::move(place));
  for (PromiseWatch& watch : watches_) watch.audit().history.push_back(watch.audit().standing);
}

}  // namespace neural::metrics
