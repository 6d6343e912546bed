#include "workflows/audit/log_batches.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/hash.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "workflows/audit/log_columns.h"

namespace neural::workflows {
namespace {

std::string NameOrNone(const std::string& name) { return name.empty() ? "no name" : name; }

// Such dates sort as their text does.
bool IsLikeIsoDate(std::string_view text) {
  return text.size() >= 7 && text.find_first_not_of("0123456789") == 4 && text[4] == '-' &&
         text.find_first_not_of("0123456789", 5) >= 7;
}

}  // namespace

// A group is counted once a batch, which needs batches of more than a row.
LogBatches::LogBatches(const policy::Policy& policy, const AuditJob& job,
                       metrics::LogMonitor& monitor)
    : job_(job),
      monitor_(monitor),
      cut_(job.in_order && !policy.promise.group ? Cut::kByRow : Cut::kByDay),
      draw_rules_{policy.promise.group_cap} {
  if (job.batch) cut_ = Cut::kByColumn;
}

void LogBatches::Begin(const PredictionBatch& batch) {
  if (!days_.empty() && batch.source != current_->source) EndSource();
  rows_ = &batch;
  times_ = KeptColumn(batch, kTimeColumn);
  draw_rules_.draws_itself = KeptColumn(batch, kDrawColumn) == nullptr;
  if (cut_ != Cut::kByColumn) return;
  values_ = KeptColumn(batch, *job_.batch);
  if (values_ == nullptr) {
    throw Error(fmt::format("These rows have no column {} for --batch.", Quoted(*job_.batch)), {},
                "batch");
  }
}

void LogBatches::NoteTime(size_t row) {
  time_cell_ = times_ != nullptr ? (*times_)[row] : "";
  time_ = times_ != nullptr ? TimeAt(*times_, *rows_, row) : "";
  if (time_.empty()) return;
  if (first_time_.empty() || time_ < first_time_) first_time_ = time_;
  last_time_ = std::max(last_time_, time_);
}

void LogBatches::BeginRow(size_t row) {
  const bool is_new_time = time_cell_ != (times_ != nullptr ? (*times_)[row] : "");
  if (is_new_time) NoteTime(row);
  if (cut_ == Cut::kByColumn && (*values_)[row] != run_.name) {
    EndRun();
    if (IsLikeIsoDate(run_.name) && IsLikeIsoDate((*values_)[row]))
      ((*values_)[row] < run_.name ? has_date_fallen_ : has_date_risen_) = true;
    run_.name = (*values_)[row];
  }
  if (cut_ != Cut::kByDay || (!is_new_time && !days_.empty())) return;
  const std::string date = time_.substr(0, time_.find(' '));
  Batch& day = days_.try_emplace(date, Batch{date, rows_->source, time_}).first->second;
  day.first_time = std::min(day.first_time, time_);
  if (&day != current_) monitor_.SetAside(std::exchange(current_, &day)->counts);
}

void LogBatches::EndRow(size_t row) {
  const bool is_last = row + 1 == rows_->rows();
  if (cut_ == Cut::kByRow) {
    const auto name = [this, row] {
      return rows_->ids != nullptr ? std::string((*rows_->ids)[row])
                                   : LoggedRowPlace(*rows_, row, rows_before_);
    };
    monitor_.EndBatch(name);
    if (is_last) run_.name = name();
  }
  if (is_last) rows_before_ += static_cast<int64_t>(rows_->rows());
}

void LogBatches::CountGroups(Batch& batch) {
  unused_labels_ += batch.groups.CountIn(monitor_, draw_rules_, HashBytes(batch.name));
}

void LogBatches::EndRun() {
  CountGroups(run_);
  monitor_.EndBatch([this] { return NameOrNone(run_.name); });
}

void LogBatches::EndSource() {
  monitor_.SetAside(std::exchange(current_, &run_)->counts);
  for (auto& [date, day] : days_) {
    day.name = std::filesystem::path(day.source).filename().string();
    if (days_.size() > 1) day.name += ", " + (date.empty() ? "no date" : date);
    CountGroups(day);
    monitor_.SetAside(day.counts);
    held_.push_back(std::move(day));
  }
  days_.clear();
}

metrics::Audit LogBatches::Finish() && {
  if (has_date_fallen_ && !has_date_risen_) {
    throw Error(
        fmt::format("By its column {}, the log has the newest rows first.", Quoted(*job_.batch)),
        "Sort it, or give its files, oldest first.", "batch");
  }
  if (!days_.empty()) EndSource();
  std::ranges::stable_sort(held_, [](const Batch& left, const Batch& right) {
    if (left.first_time != right.first_time) return left.first_time < right.first_time;
    return NaturalLess(left.source, right.source);
  });
  for (Batch& batch : held_) {
    monitor_.Resume(std::move(batch.counts));
    run_.name = batch.name;
    EndRun();
  }
  EndRun();
  metrics::Audit audit = std::move(monitor_).Finish([this] { return NameOrNone(run_.name); });
  audit.in_order = cut_ == Cut::kByRow;
  audit.unused_labels = unused_labels_;
  audit.first_time = first_time_;
  audit.last_time = last_time_;
  return audit;
}

}  // namespace neural::workflows
