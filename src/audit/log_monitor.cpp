#include "audit/log_monitor.h"

#include <algorithm>
#include <iterator>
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

void KeepLatest(WrongRow row, std::deque<WrongRow>& rows) {
  if (rows.size() == LogMonitor::kWrongRowsKept) rows.pop_front();
  rows.push_back(std::move(row));
}

// All but the counts for each promise.
void MoveRows(HeldBatch& from, HeldBatch& to) {
  to.rows += std::exchange(from.rows, 0);
  to.accepted += std::exchange(from.accepted, 0);
  to.rejected += std::exchange(from.rejected, 0);
  for (; !from.wrong_rows.empty(); from.wrong_rows.pop_front()) {
    KeepLatest(std::move(from.wrong_rows.front()), to.wrong_rows);
  }
}

}  // namespace

LogMonitor::LogMonitor(const std::vector<WatchedPromise>& promises, const AuditOptions& options,
                       std::optional<double> group_size)
    : options_(options), open_batch_(promises.size()) {
  options.Check();
  if (options.detect) RequireFall(promises, *options.detect);
  const double risk = (1 - options.level) / static_cast<double>(promises.size());
  audit_.level = options.level;
  audit_.alarm_evidence = 1 / risk;
  for (const WatchedPromise& promise : promises) {
    watches_.emplace_back(promise, risk, options.wait, group_size);
  }
}

void LogMonitor::CountWrong(WrongRow row) {
  CountRight(row.promise);
  ++open_batch_[row.promise].wrong;
  KeepLatest(std::move(row), open_.wrong_rows);
}

void LogMonitor::SetAside(HeldBatch& held) {
  MoveRows(open_, held);
  for (const size_t promise : touched_) {
    AddCounts(std::exchange(open_batch_[promise], {}), held.of_promise[promise]);
  }
  touched_.clear();
}

void LogMonitor::Resume(HeldBatch held) {
  MoveRows(held, open_);
  for (const auto& [promise, counts] : held.of_promise) AddCounts(counts, Open(promise));
}

void LogMonitor::EndBatch(const std::function<std::string()>& name) {
  if (open_.rows == 0) return;
  MoveRows(open_, ended_);
  ++audit_.batches;
  for (const size_t promise : touched_) {
    audit_.checked += open_batch_[promise].checked;
    audit_.wrong += open_batch_[promise].wrong;
    audit_.awaited_labels += open_batch_[promise].awaited;
  }
  const std::function<LogPlace()> place = [this, &name] { return Here(name); };
  if (audit_.awaited_labels > 0 && !audit_.oldest_awaited) audit_.oldest_awaited = place();
  for (const size_t promise : touched_) {
    watches_[promise].Add(std::exchange(open_batch_[promise], {}), audit_.batches, place);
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
  for (PromiseWatch& watch : watches_) {
    watch.Finish(audit_.batches);
    audit_.promises.push_back(std::move(watch.audit()));
  }

  audit_.rows = ended_.rows;
  audit_.accepted = ended_.accepted;
  audit_.rejected = ended_.rejected;
  std::move(ended_.wrong_rows.rbegin(), ended_.wrong_rows.rend(),
            std::back_inserter(audit_.wrong_rows));

  if (options_.detect) audit_.plan = PlanDetection(audit_, options_);
  return std::move(audit_);
}

LogPlace LogMonitor::Here(const std::function<std::string()>& name) const {
  return {audit_.batches, name(), ended_.rows, audit_.checked};
}

void LogMonitor::Record(LogPlace place) {
  audit_.timeline.push_back(std::move(place));
  for (PromiseWatch& watch : watches_) watch.audit().history.push_back(watch.audit().standing);
}

}  // namespace neural::metrics
