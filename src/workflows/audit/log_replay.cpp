#include "workflows/audit/log_replay.h"

#include <fmt/format.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <utility>

#include "core/hash.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "workflows/audit/label_judge.h"
#include "workflows/audit/log_columns.h"

namespace neural::workflows {

using metrics::Side;

struct LogReplay::Rows {
  const PredictionBatch& batch;
  const policy::Decisions& decisions;
  LabelJudge judge;
  const TextColumn* sample;
  const TextColumn* groups;
};

LogReplay::LogReplay(const policy::Policy& policy, const AuditJob& job)
    : policy_(policy),
      job_(job),
      watched_(policy),
      monitor_(watched_.promises, job.options, policy.plain_sample) {}

void LogReplay::Add(const PredictionBatch& batch, const policy::Decisions& decisions) {
  const auto& group = policy_.promise.group;
  const Rows rows = {batch, decisions, LabelJudge(policy_, batch, decisions),
                     KeptColumn(batch, kSampleColumn), group ? KeptColumn(batch, *group) : nullptr};
  has_sample_ = has_sample_ || rows.sample != nullptr;
  const TextColumn* batches = job_.batch ? KeptColumn(batch, *job_.batch) : nullptr;
  if (job_.batch && batches == nullptr) {
    throw Error(fmt::format("These rows have no column {} for --batch.", Quoted(*job_.batch)));
  }
  if (!job_.batch && !job_.in_order) BeginBatch(batch.source);

  size_t row = 0;
  const std::function<std::string()> name_of_row = [&] {
    return batch.ids != nullptr ? std::string((*batch.ids)[row])
                                : LoggedRowPlace(batch, row, rows_);
  };
  for (; row < batch.rows(); ++row) {
    if (batches != nullptr) BeginBatch((*batches)[row]);
    AddRow(rows, row);
    if (!job_.in_order) continue;
    monitor_.EndBatch(name_of_row);
    if (row + 1 == batch.rows()) batch_name_ = name_of_row();
  }
  rows_ += static_cast<int64_t>(batch.rows());
}

void LogReplay::BeginBatch(std::string_view key) {
  if (key == batch_key_ && !batch_name_.empty()) return;
  monitor_.EndBatch([this] { return batch_name_; });
  batch_key_ = key;
  batch_name_ = job_.batch ? batch_key_ : std::filesystem::path(key).filename().string();
  if (batch_name_.empty()) batch_name_ = "no name";
}

void LogReplay::AddRow(const Rows& rows, size_t row) {
  const policy::Action action = rows.decisions.actions[row];
  std::optional<Side> side;
  if (action == policy::Action::kAccept) side = Side::kAccepted;
  if (action == policy::Action::kReject) side = Side::kRejected;
  monitor_.CountRow(side);

  int32_t tested = -1;
  if (const int32_t rule = rows.decisions.rules[row]; rule >= 0) {
    for (const Side each : {Side::kAccepted, Side::kRejected}) {
      const int32_t promise = watched_.of_rule[rule][static_cast<size_t>(each)];
      if (promise >= 0) monitor_.CountFor(promise, side == each);
      if (side == each) tested = promise;
    }
  } else {
    ++rows_without_rule_;
  }

  const bool labelled = rows.batch.labels[row] >= 0;
  if (tested < 0) {
    unused_labels_ += labelled ? 1 : 0;
  } else if (rows.sample != nullptr && !FlagAt(*rows.sample, rows.batch, row)) {
    unmarked_labels_ += labelled ? 1 : 0;
  } else if (labelled) {
    AddCheck(rows, row, tested);
  } else if (rows.sample != nullptr) {
    ++awaited_labels_;
  }
}

void LogReplay::AddCheck(const Rows& rows, size_t row, size_t promise) {
  lacks_groups_ = lacks_groups_ || (policy_.promise.group && rows.groups == nullptr);
  if (rows.groups != nullptr &&
      !checked_groups_.insert(HashBytes(Trimmed((*rows.groups)[row]))).second) {
    ++repeated_groups_;
    return;
  }
  const PredictionBatch& batch = rows.batch;
  if (rows.judge.IsPositive(row) == (watched_.promises[promise].side == Side::kAccepted)) {
    return monitor_.CountRight(promise);
  }
  const bool has_classes = policy_.scores.layout != Layout::kCorrectness;
  monitor_.CountWrong(
      {.id = batch.ids != nullptr ? std::string((*batch.ids)[row]) : "",
       .place = LoggedRowPlace(batch, row, rows_),
       .batch = job_.batch ? batch_key_ : "",
       .promise = promise,
       .prediction = has_classes ? rows.decisions.classes[rows.decisions.predictions[row]] : "",
       .label = has_classes ? batch.schema->classes[batch.labels[row]] : "wrong",
       .confidence = rows.decisions.confidences[row]});
}

metrics::Audit LogReplay::Finish() && {
  const auto name = [this] { return batch_name_; };
  monitor_.EndBatch(name);
  metrics::Audit audit = std::move(monitor_).Finish(name);
  audit.in_order = job_.in_order;
  audit.unused_labels = unused_labels_ + unmarked_labels_ + repeated_groups_;
  audit.awaited_labels = awaited_labels_;
  audit.warnings = watched_.warnings;
  AddWarnings(audit);
  return audit;
}

void LogReplay::AddWarnings(metrics::Audit& audit) const {
  const auto warn = [&audit](bool applies, std::string text) {
    if (applies) audit.warnings.push_back(std::move(text));
  };
  int64_t watched_rows = 0;
  for (const metrics::PromiseAudit& one : audit.promises) watched_rows += one.standing.decided;
  warn(!has_sample_ && audit.checked > 0 && audit.checked + repeated_groups_ < watched_rows,
       "No column \"audit\" marks the rows to check, so the labelled ones are taken for a random "
       "sample. Complaints are none, and would raise a false alarm.");
  warn(unmarked_labels_ > 0,
       fmt::format("Labels of rows that were not marked for checking do not count: {}.",
                   WithCommas(unmarked_labels_)));
  warn(awaited_labels_ > 0 && audit.checked > 0,
       fmt::format("Rows marked for checking that have no label yet: {}. If those are the hard "
                   "ones, the audit is too kind.",
                   WithCommas(awaited_labels_)));
  warn(repeated_groups_ > 0,
       fmt::format("Only the first checked row of each group counts, which leaves out {}.",
                   WithCommas(repeated_groups_)));
  warn(lacks_groups_,
       fmt::format("The log has no column {}, so nothing shows that at most one row of each group "
                   "was checked, as the alarm needs. Keep that column when you apply the policy.",
                   Quoted(policy_.promise.group.value_or(""))));
  warn(rows_without_rule_ > 0,
       fmt::format("Rows of a slice that the policy has never seen, which go to review: {}.",
                   WithCommas(rows_without_rule_)));
  warn(audit.batches == 1 && audit.checked > 1,
       "The log is one batch, so good early rows can hide a late fall. If it grows over time, give "
       "--batch or --in-order.");
}

}  // namespace neural::workflows
