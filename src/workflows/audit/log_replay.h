#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "audit/log_monitor.h"
#include "neural/policy/decide.h"
#include "neural/workflows/audit.h"
#include "workflows/audit/log_batches.h"
#include "workflows/audit/seen_ids.h"
#include "workflows/audit/watch_list.h"
#include "workflows/certifying/dear_answers.h"

namespace neural::workflows {

// Picks the labels of a log that count, and feeds the monitor.
class LogReplay {
 public:
  // The policy and the job must outlive it.
  LogReplay(const policy::Policy& policy, const AuditJob& job, DearAnswers dear);

  // The column that the batches should keep, if any.
  const std::optional<std::string>& group() const { return group_; }

  void Add(const PredictionBatch& batch, const policy::Decisions& decisions);
  metrics::Audit Finish() &&;

 private:
  struct Rows;

  bool IsNew(const PredictionBatch& batch, size_t row);
  // Returns the promise that the row could test, or -1.
  int32_t CountRow(const policy::Decisions& decisions, size_t row);
  std::optional<CheckedRow> CheckOf(const Rows& rows, size_t row, int32_t promise);
  std::optional<bool> IsRight(const Rows& rows, size_t row, metrics::Side side);
  const std::string* DearAnswerTo(std::string_view id) const;  // Null where there is none.
  void AddWarnings(metrics::Audit& audit) const;

  const policy::Policy& policy_;
  const AuditJob& job_;
  DearAnswers dear_;
  std::optional<std::string> group_;
  WatchList watched_;
  metrics::LogMonitor monitor_;
  LogBatches batches_;
  SeenIds ids_;

  int64_t rows_ = 0;
  int64_t repeated_ids_ = 0;
  int64_t rows_without_rule_ = 0;
  int64_t unused_labels_ = 0;
  int64_t unmarked_labels_ = 0;  // Of watched rows outside the sample.
  // Watched rows with no column of marks beside them.
  int64_t labelled_without_marks_ = 0;
  int64_t unlabelled_without_marks_ = 0;
  int64_t lacking_dear_answers_ = 0;
  bool lacks_groups_ = false;
};

}  // namespace neural::workflows
