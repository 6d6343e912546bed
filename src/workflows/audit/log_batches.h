#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "audit/log_monitor.h"
#include "neural/workflows/audit.h"
#include "workflows/audit/group_draw.h"

namespace neural::workflows {

// Cuts a log into batches, and hands them to the monitor in the order of time.
class LogBatches {
 public:
  // All must outlive it.
  LogBatches(const policy::Policy& policy, const AuditJob& job, metrics::LogMonitor& monitor);

  // For each batch that is read, and then around the counting of each of its rows.
  void Begin(const PredictionBatch& batch);
  void BeginRow(size_t row);
  void EndRow(size_t row);

  // Of the current row's batch, and its value in the column of --batch.
  GroupDraw& groups() { return current_->groups; }
  const std::string& value() const { return run_.name; }

  metrics::Audit Finish() &&;

 private:
  enum class Cut { kByColumn, kByRow, kByDay };

  struct Batch {
    std::string name;
    std::string source;
    std::string first_time;
    metrics::HeldBatch counts;
    GroupDraw groups;
  };

  void CountGroups(Batch& batch);
  void EndRun();
  void EndSource();
  void NoteTime(size_t row);

  const AuditJob& job_;
  metrics::LogMonitor& monitor_;
  Cut cut_;
  GroupDraw::Rules draw_rules_;

  const PredictionBatch* rows_ = nullptr;
  const TextColumn* values_ = nullptr;
  const TextColumn* times_ = nullptr;
  int64_t rows_before_ = 0;
  std::string time_cell_;  // The last that was read, and what it says.
  std::string time_;
  std::string first_time_;
  std::string last_time_;
  // From one batch to the next, where --batch names a column of dates.
  bool has_date_risen_ = false;
  bool has_date_fallen_ = false;

  Batch run_;                          // The open batch, where they come in order.
  std::map<std::string, Batch> days_;  // Otherwise those of the current file,
  std::vector<Batch> held_;            // and of the files before it.
  Batch* current_ = &run_;
  int64_t unused_labels_ = 0;
};

}  // namespace neural::workflows
