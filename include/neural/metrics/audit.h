#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "neural/metrics/evaluation.h"

// What an audit finds: whether the promises of a shipped policy still hold on later rows.
// workflows/audit.h makes one, and docs/auditing.md explains the method.
namespace neural::metrics {

struct AuditOptions {
  // The chance of ever raising a false alarm is at most 1 - level.
  double level = 0.95;

  // Plan how many checked rows it takes to notice a fall to this precision,
  std::optional<double> detect;
  // and what share to check so as to notice it within this many rows; by default the log's.
  std::optional<int64_t> within;

  // The latest so many batches may still await labels, and leave the verdict as it is.
  int64_t wait = 0;

  // Throws Error for a field out of range.
  void Check() const;
};

// The rows that a promise is about.
enum class Side {
  kAccepted,
  kRejected,
  kAll,  // Under a policy that defers, every row has an answer.
};

enum class AuditVerdict {
  kNoAlarm,
  kAlarm,
  kCannotTell,  // The alarm would ring if the rows that await their labels were wrong.
};

// "At least `target` of the rows on this side, in this slice, are decided rightly."
struct WatchedPromise {
  std::optional<std::string> slice;
  Side side = Side::kAccepted;
  double target = 0.99;

  // The slice's rows when it was certified, and how many of them fell on this side; 0 if unknown.
  int64_t certified_rows = 0;
  int64_t certified_decided = 0;
  double slice_share = 1;  // Of all rows, at that time.
};

// The end of a batch of the log.
struct LogPlace {
  int64_t batch = 0;    // From 1.
  std::string name;     // Its file, its value in the batch column, or its one row.
  int64_t rows = 0;     // Logged so far.
  int64_t checked = 0;  // So far, for all promises together.
};

// How one promise stands after some batches.
struct PromiseStanding {
  int64_t rows = 0;     // Of its slice.
  int64_t decided = 0;  // Those on its side; with Side::kAll, the accepted.
  int64_t checked = 0;  // Those of them whose label counts.
  int64_t wrong = 0;
  int64_t awaited = 0;  // Marked for checking, and with no label yet.
  double evidence = 1;  // Against the promise. It counts the awaited rows as right.

  double precision() const { return Ratio(checked - wrong, checked); }
  double coverage() const { return Ratio(decided, rows); }
};

struct Alarm {
  LogPlace at;
  PromiseStanding standing;  // At that time.

  // The batch with which the fall most likely began, and the standing before it. An estimate.
  LogPlace onset;
  PromiseStanding before_onset;
};

// The share of rows on a promise's side has left the range that certifying led one to expect.
struct CoverageWarning {
  bool fell = true;  // Otherwise it rose.
  LogPlace at;
};

struct PromiseAudit {
  WatchedPromise promise;
  PromiseStanding standing;
  std::optional<Alarm> alarm;  // The first. Once raised, it stays.
  bool in_doubt = false;       // It would have rung if its overdue rows were wrong.
  Interval expected_coverage;  // Undefined where coverage is not watched.
  std::optional<CoverageWarning> coverage_warning;
  std::vector<PromiseStanding> history;  // At each of Audit::timeline.
};

// A checked row that was decided wrongly.
struct WrongRow {
  std::string id;     // Empty without an id column.
  std::string place;  // Its file and line.
  std::string batch;
  size_t promise = 0;  // An index into Audit::promises.
  std::string prediction;
  std::string label;
  double confidence = kUndefined;
};

// What it takes to notice a fall that begins now, for the promise on which that takes longest.
struct DetectionPlan {
  double precision = 0;  // After the fall.
  size_t promise = 0;    // An index into Audit::promises.

  // Its checked rows by which half, and nine in ten, of simulated falls are noticed. None where the
  // fall is too slight to be noticed in any useful time.
  std::optional<int64_t> checked_rows;
  std::optional<int64_t> checked_rows_at_most;

  // The share of all rows that are in its slice and on its side. Undefined where neither the log
  // nor the policy has counts.
  double decided_share = kUndefined;
  int64_t within = 0;  // Logged rows; 0 where neither the options nor the log give any.

  // The logged rows until half of such falls are noticed, if `share` of the decided are checked.
  double RowsAt(double share) const {
    return checked_rows ? static_cast<double>(*checked_rows) / (decided_share * share) : kUndefined;
  }
  // The share that makes RowsAt(share) equal `within`. Above 1 where checking all is too little.
  double share() const { return Ratio(RowsAt(1), static_cast<double>(within)); }
};

struct Audit {
  double level = 0.95;
  double alarm_evidence = 20;  // What raises an alarm: the number of promises / (1 - level).

  int64_t rows = 0;
  int64_t accepted = 0;
  int64_t rejected = 0;
  int64_t checked = 0;
  int64_t wrong = 0;
  int64_t batches = 0;
  int64_t unused_labels = 0;   // Of rows that no promise covers, or that are not in the sample.
  int64_t awaited_labels = 0;  // Rows that are marked for checking and have no label yet.
  bool in_order = false;       // Each row was a batch.
  std::optional<LogPlace> oldest_awaited;  // The first batch that has such a row.
  // The first and the last `decided_at`, where the log has that column.
  std::string first_time;
  std::string last_time;

  // What the chance of a false alarm supposes: that rows which were labelled, though not marked,
  bool supposes_random_labels = false;  // are a random sample,
  std::optional<std::string> group;     // and that a group's batches are independent.

  std::vector<PromiseAudit> promises;
  std::vector<LogPlace> timeline;    // At most 128 evenly spaced batches, and the last.
  std::vector<WrongRow> wrong_rows;  // The latest 1,000, the last one first.
  std::optional<DetectionPlan> plan;
  std::vector<std::string> warnings;

  // The promise whose alarm, or whose coverage warning, came first. Null if none has.
  const PromiseAudit* first_alarm() const;
  const PromiseAudit* first_coverage_warning() const;

  bool alarm() const { return first_alarm() != nullptr; }
  AuditVerdict verdict() const;
  double evidence() const;  // The strongest against any promise, at the end of the log.
  double coverage() const { return Ratio(accepted, rows); }
};

}  // namespace neural::metrics
