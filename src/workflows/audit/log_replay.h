#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>

#include "audit/log_monitor.h"
#include "neural/policy/decide.h"
#include "neural/workflows/audit.h"
#include "workflows/audit/watch_list.h"

namespace neural::workflows {

// Cuts decided rows into the log's batches, picks the labels that count, and feeds the monitor.
class LogReplay {
 public:
  // Both must outlive it.
  LogReplay(const policy::Policy& policy, const AuditJob& job);

  void Add(const PredictionBatch& batch, const policy::Decisions& decisions);
  metrics::Audit Finish() &&;

 private:
  struct Rows;

  void BeginBatch(std::string_view key);
  void AddRow(const Rows& rows, size_t row);
  void AddCheck(const Rows& rows, size_t row, size_t promise);
  void AddWarnings(metrics::Audit& audit) const;

  const policy::Policy& policy_;
  const AuditJob& job_;
  WatchList watched_;
  metrics::LogMonitor monitor_;

  std::string batch_key_;   // What the rows of the open batch share.
  std::string batch_name_;  // Of the open batch, or of the last row where each is one.
  std::unordered_set<uint64_t> checked_groups_;  // Hashes.

  int64_t rows_ = 0;
  int64_t rows_without_rule_ = 0;
  int64_t unused_labels_ = 0;
  int64_t awaited_labels_ = 0;
  int64_t unmarked_labels_ = 0;  // Of watched rows outside the sample.
  int64_t repeated_groups_ = 0;
  bool has_sample_ = false;
  bool lacks_groups_ = false;
};

}  // namespace neural::workflows
