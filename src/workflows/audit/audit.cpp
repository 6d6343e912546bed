#include "neural/workflows/audit.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/table/column_names.h"
#include "workflows/audit/log_reader.h"
#include "workflows/audit/log_replay.h"

namespace neural::workflows {
namespace {

[[noreturn]] void RefuseWeightedLog() {
  throw Error("An audit counts each checked row once, and its alarm does not hold with weights.",
              "Leave out --weight.", "weight");
}

void CheckAuditJob(const AuditJob& job) {
  if (job.input.weight) RefuseWeightedLog();
  if (job.batch && job.in_order) {
    throw Error("A batch is either a run of equal values or a single row.",
                "Give only one of --batch and --in-order.", "batch");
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

DearAnswers DearAnswersOf(const policy::Policy& policy, const AuditJob& job, ThreadPool& pool,
                          const Progress& progress) {
  if (!job.defer_to) return {};
  if (!policy.defers)
    throw Error("The policy defers to no model.", "Leave out --defer-to.", "defer-to");
  if (!job.input.id) {
    throw Error("The dear model's answers are matched to the log by id.",
                "Name that column with --id.", "id");
  }
  return ReadDearAnswers(policy.scores, FileReader({*job.defer_to}, pool, progress), job.input);
}

}  // namespace

metrics::Audit AuditLog(const policy::Policy& policy, const AuditJob& job, ThreadPool& pool,
                        const Progress& progress) {
  policy.Check();
  CheckAuditJob(job);
  LogReplay replay(policy, job, DearAnswersOf(policy, job, pool, progress));
  io::InputOptions input = job.input;
  input.keep.clear();
  if (job.batch) input.keep.push_back(*job.batch);
  if (replay.group()) {
    input.keep_if = [key = io::NameKey(*replay.group())](std::string_view name) {
      return io::NameKey(name) == key;
    };
  }
  // Of two rows with one id, the first is then the same however the files are given.
  std::vector<std::string> paths = job.paths;
  if (!job.batch && !job.in_order) std::ranges::sort(paths, NaturalLess);

  const auto add = [&replay](const PredictionBatch& batch, const policy::Decisions& decisions) {
    if (!batch.weights.empty()) RefuseWeightedLog();
    replay.Add(batch, decisions);
  };
  LogFacts facts;
  if (job.read || !paths.empty()) {
    facts =
        ReadLog(policy, job.read ? job.read : FileReader(paths, pool, progress), input, add, pool);
  }
  metrics::Audit audit = std::move(replay).Finish();
  if (facts.accepts_every_row) {
    audit.warnings.emplace_back(
        "The log accepts every row, as a model with no threshold does. The audit is of the rows "
        "that the policy would have accepted.");
  }
  if (facts.skipped_rows > 0) {
    audit.warnings.push_back(
        fmt::format("Rows that were left out: {}.", WithCommas(facts.skipped_rows)));
  }
  return audit;
}

}  // namespace neural::workflows
