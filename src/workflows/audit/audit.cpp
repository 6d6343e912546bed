#include "neural/workflows/audit.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <span>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"
#include "workflows/audit/log_columns.h"
#include "workflows/audit/log_decider.h"
#include "workflows/audit/log_replay.h"
#include "workflows/deciding/policy_input.h"

namespace neural::workflows {
namespace {

[[noreturn]] void RefuseWeightedLog() {
  throw Error("An audit counts each checked row once, and its alarm does not hold with weights.",
              "Leave out --weight.");
}

void CheckAuditJob(const AuditJob& job) {
  if (job.input.weight) RefuseWeightedLog();
  if (job.batch && job.in_order) {
    throw Error("A batch is either a run of equal values or a single row.",
                "Give only one of --batch and --in-order.");
  }
  // A row that counted twice would void the alarm.
  std::set<std::filesystem::path> seen;
  for (const std::string& path : job.paths) {
    std::error_code unknown;
    const std::filesystem::path file = std::filesystem::canonical(path, unknown);
    if (unknown) continue;
    if (seen.contains(file.parent_path()) || !seen.insert(file).second) {
      throw Error(fmt::format("{} is in the log twice.", Printable(path)), "Give each file once.");
    }
  }
}

// A column that the user names for something else is theirs, whatever it is called.
LogWriter WriterOfLog(std::span<const std::string> columns, const AuditJob& job) {
  const auto has = [&](std::string_view name) {
    const auto is_it = [name](const std::optional<std::string>& one) {
      return one && Lowercase(*one) == name;
    };
    return std::ranges::any_of(columns, is_it) && !is_it(job.input.label) &&
           std::ranges::none_of(job.input.by, is_it) && !is_it(job.input.prediction) &&
           !is_it(job.batch);
  };
  if (!has(kConfidenceColumn)) return LogWriter::kModel;
  if (has(kAcceptedColumn)) return LogWriter::kPredict;
  return has(kDecisionColumn) ? LogWriter::kApply : LogWriter::kModel;
}

io::InputOptions InputOfLog(const policy::Policy& policy, const AuditJob& job, LogWriter writer) {
  io::InputOptions input = job.input;
  if (writer == LogWriter::kApply) {
    // The flags that told `apply` how to read the scores say nothing about its output.
    input.scores.clear();
    input.prediction.reset();
    input.score_kind = ScoreKind::kProbability;
    if (input.classes.empty() && !policy.scores.pools_other_classes) {
      input.classes = policy.scores.classes;
    }
  }
  input.truth = io::Truth::kOptional;
  input.keep.clear();
  if (job.batch) input.keep.push_back(*job.batch);
  input.keep_if = [writer,
                   group = Lowercase(policy.promise.group.value_or(""))](std::string_view column) {
    const std::string name = Lowercase(column);
    return name == kSampleColumn || (name == group && !group.empty()) ||
           (writer != LogWriter::kModel && (name == kDecisionColumn || name == kAcceptedColumn));
  };
  return InputForPolicy(writer == LogWriter::kApply ? PolicyForApplied(policy) : policy, input);
}

}  // namespace

metrics::Audit AuditLog(const policy::Policy& policy, const AuditJob& job, ThreadPool& pool,
                        const Progress& progress) {
  policy.Check();
  CheckAuditJob(job);
  LogReplay replay(policy, job);
  LogWriter writer = LogWriter::kModel;
  io::InputOptions input = InputOfLog(policy, job, LogWriter::kPredict);  // It keeps the most.
  input.revise = [&](std::span<const std::string> columns) {
    writer = WriterOfLog(columns, job);
    return InputOfLog(policy, job, writer);
  };

  std::optional<LogDecider> decider;
  int64_t skipped_rows = 0;
  const auto add = [&](const PredictionBatch& batch) {
    skipped_rows += batch.skipped_rows;
    if (batch.rows() == 0) return;
    if (!batch.weights.empty()) RefuseWeightedLog();
    const bool kind_is_in_doubt = !decider && job.input.score_kind == ScoreKind::kProbability;
    if (!decider) decider.emplace(policy, writer);
    CheckRowsFit(decider->policy(), batch, kind_is_in_doubt);
    replay.Add(batch, decider->Decide(batch, pool));
  };
  if (job.read) job.read(input, add);
  if (!job.read && !job.paths.empty()) io::ReadPredictions(job.paths, input, pool, progress, add);

  metrics::Audit audit = std::move(replay).Finish();
  if (const auto warning = decider ? decider->Warning() : std::nullopt) {
    audit.warnings.push_back(*warning);
  }
  if (skipped_rows > 0) {
    audit.warnings.push_back(fmt::format("Rows that were left out: {}.", WithCommas(skipped_rows)));
  }
  return audit;
}

}  // namespace neural::workflows
