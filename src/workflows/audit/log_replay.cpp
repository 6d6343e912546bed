#include "workflows/audit/log_replay.h"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <memory>
#include <utility>

#include "core/hash.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "policy/audit_sample.h"
#include "read/table/cell.h"
#include "workflows/audit/label_judge.h"
#include "workflows/audit/log_columns.h"

namespace neural::workflows {

using metrics::Side;

struct LogReplay::Rows {
  const PredictionBatch& batch;
  const policy::Decisions& decisions;
  LabelJudge judge;
  const TextColumn* sample;

  std::string_view id(size_t row) const { return batch.ids != nullptr ? (*batch.ids)[row] : ""; }
  std::string prediction(size_t row) const {
    return decisions.predictions[row] < 0 ? "" : decisions.classes[decisions.predictions[row]];
  }
};

LogReplay::LogReplay(const policy::Policy& policy, const AuditJob& job, DearAnswers dear)
    : policy_(policy),
      job_(job),
      dear_(std::move(dear)),
      group_(policy::GroupColumnOf(policy, job.group)),
      watched_(policy),
      monitor_(watched_.promises, job.options,
               policy.plain_sample ? std::optional(policy.promise.group_size) : std::nullopt),
      batches_(policy, job, monitor_) {}

void LogReplay::Add(const PredictionBatch& batch, const policy::Decisions& decisions) {
  const Rows rows = {batch, decisions, LabelJudge(policy_, batch, decisions),
                     KeptColumn(batch, kSampleColumn)};
  const TextColumn* groups = group_ ? KeptColumn(batch, *group_) : nullptr;
  const TextColumn* draws = KeptColumn(batch, kDrawColumn);
  lacks_groups_ = lacks_groups_ || (group_ && groups == nullptr);
  // The same rows are drawn in every run, wherever the log lies.
  const uint64_t seed = HashBytes(std::filesystem::path(batch.source).filename().string());
  const auto draw_of = [&](size_t row) {
    if (draws != nullptr) return DrawAt(*draws, batch, row);
    return Random(seed, batch.lines.empty() ? rows_ + row : batch.lines[row]).Uniform();
  };

  batches_.Begin(batch);
  for (size_t row = 0; row < batch.rows(); ++row) {
    batches_.BeginRow(row);
    if (IsNew(batch, row)) {
      std::optional<CheckedRow> check = CheckOf(rows, row, CountRow(decisions, row));
      if (const auto key = groups != nullptr ? policy::GroupKey((*groups)[row]) : std::nullopt) {
        batches_.groups().Add(*key, draw_of(row), std::move(check));
      } else if (check) {
        check->CountIn(monitor_);
      }
    }
    batches_.EndRow(row);
  }
  rows_ += static_cast<int64_t>(batch.rows());
}

// A row that counted twice would void the alarm.
bool LogReplay::IsNew(const PredictionBatch& batch, size_t row) {
  if (batch.ids == nullptr || ids_.Add((*batch.ids)[row])) return true;
  if (!job_.input.skip_invalid) {
    throw Error(fmt::format("{}: the id {} is in the log twice.", LoggedRowPlace(batch, row, rows_),
                            Quoted((*batch.ids)[row])),
                "If a job ran twice, delete its second output, or count the first row of each id "
                "with --skip-invalid.",
                "skip-invalid");
  }
  ++repeated_ids_;
  return false;
}

int32_t LogReplay::CountRow(const policy::Decisions& decisions, size_t row) {
  std::optional<Side> side;
  if (decisions.actions[row] == policy::Action::kAccept) side = Side::kAccepted;
  if (decisions.actions[row] == policy::Action::kReject) side = Side::kRejected;
  monitor_.CountRow(side);
  const int32_t rule = decisions.rules[row];
  if (rule < 0) {
    rows_without_rule_ += std::isnan(decisions.confidences[row]) ? 0 : 1;
    return -1;
  }
  int32_t tested = -1;
  for (const Side each : {Side::kAccepted, Side::kRejected}) {
    const int32_t promise = watched_.of_rule[rule][static_cast<size_t>(each)];
    if (promise < 0) continue;
    monitor_.CountFor(promise, side == each);
    if (side == each || policy_.defers) tested = promise;
  }
  return tested;
}

std::optional<CheckedRow> LogReplay::CheckOf(const Rows& rows, size_t row, int32_t promise) {
  const PredictionBatch& batch = rows.batch;
  const bool labelled = batch.labels[row] >= 0;
  if (promise < 0 || (rows.sample != nullptr && !FlagAt(*rows.sample, batch, row))) {
    (promise < 0 ? unused_labels_ : unmarked_labels_) += labelled ? 1 : 0;
    return std::nullopt;
  }
  // Where rows are deferred, which ones have a label depends on the decision, so all are the
  // sample.
  if (rows.sample == nullptr && !policy_.defers) {
    ++(labelled ? labelled_without_marks_ : unlabelled_without_marks_);
    if (!labelled) return std::nullopt;
  }
  const std::optional<bool> right = IsRight(rows, row, watched_.promises[promise].side);
  CheckedRow check{static_cast<size_t>(promise), !right.has_value()};
  if (right != false) return check;
  const std::string* dear = DearAnswerTo(rows.id(row));
  const bool deferred = rows.decisions.actions[row] == policy::Action::kDefer;
  const auto label = [&]() -> std::string {
    if (policy_.scores.layout == Layout::kCorrectness) return "wrong";
    return labelled ? batch.schema->classes[batch.labels[row]] : *dear;
  };
  check.wrong = std::make_shared<metrics::WrongRow>(
      metrics::WrongRow{.id = std::string(rows.id(row)),
                        .place = LoggedRowPlace(batch, row, rows_),
                        .batch = job_.batch ? batches_.value() : "",
                        .promise = check.promise,
                        .prediction = deferred ? *dear : rows.prediction(row),
                        .label = label(),
                        .confidence = rows.decisions.confidences[row]});
  return check;
}

// None while that cannot be told.
std::optional<bool> LogReplay::IsRight(const Rows& rows, size_t row, Side side) {
  const int32_t label = rows.batch.labels[row];
  const bool deferred = rows.decisions.actions[row] == policy::Action::kDefer;
  const bool dear_is_truth = policy_.defers && policy_.promise.goal == "agreement";
  if (deferred && dear_is_truth) return true;
  if (!deferred && label >= 0) return rows.judge.IsPositive(row) == (side != Side::kRejected);
  if (!dear_is_truth && label < 0) return std::nullopt;
  const std::string* dear = DearAnswerTo(rows.id(row));
  if (dear == nullptr) {
    ++lacking_dear_answers_;
    return std::nullopt;
  }
  return io::LabelKey(*dear) ==
         io::LabelKey(deferred ? rows.batch.schema->classes[label] : rows.prediction(row));
}

const std::string* LogReplay::DearAnswerTo(std::string_view id) const {
  const auto found = dear_.find(io::IdKey(id));
  return found == dear_.end() ? nullptr : &found->second;
}

metrics::Audit LogReplay::Finish() && {
  metrics::Audit audit = std::move(batches_).Finish();
  audit.supposes_random_labels = labelled_without_marks_ > 0 && unlabelled_without_marks_ > 0;
  audit.group = lacks_groups_ ? std::nullopt : group_;
  audit.warnings = watched_.warnings;
  AddWarnings(audit);
  audit.unused_labels += unused_labels_ + unmarked_labels_;
  return audit;
}

void LogReplay::AddWarnings(metrics::Audit& audit) const {
  const auto warn = [&audit](bool applies, std::string text) {
    if (applies) audit.warnings.push_back(std::move(text));
  };
  const auto count = [&warn](int64_t rows, std::string_view what) {
    warn(rows > 0, fmt::format("{}: {}.", what, WithCommas(rows)));
  };
  warn(audit.supposes_random_labels,
       "No column \"audit\" marks the rows to check, so the labelled ones are taken for a random "
       "sample. Complaints are none, and would raise a false alarm.");
  count(unmarked_labels_, "Labels of rows that were not marked for checking do not count");
  count(audit.unused_labels,
        "One row of each group counts in a batch. Labels that this leaves out");
  count(repeated_ids_, "Rows that were left out because their id had come before");
  count(lacking_dear_answers_,
        "Rows that await the dear model's answer, which you can give with --defer-to");
  warn(lacks_groups_ && audit.checked > 0,
       fmt::format("The log has no column {}, so nothing shows that at most one row of each group "
                   "was checked, as the alarm needs. Write the log with apply --audit.",
                   Quoted(group_.value_or(""))));
  warn(job_.in_order && !audit.in_order,
       "The policy counts each group once a batch, so a batch is a file or a day, and not a row.");
  count(rows_without_rule_, "Rows of a slice that the policy has never seen, which go to review");
  warn(audit.batches == 1 && audit.checked > 1 && audit.first_time.empty(),
       "The log is one batch, so good early rows can hide a late fall. If it grows over time, give "
       "--batch or --in-order.");
}

}  // namespace neural::workflows
