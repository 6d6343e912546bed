#include "neural/workflows/choose_threshold.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string_view>

#include "core/keep_inputs.h"
#include "core/os/atomic_file.h"
#include "core/owners.h"
#include "core/text.h"
#include "neural/workflows/decision_report.h"
#include "report/words/file_names.h"
#include "workflows/deciding/policy_input.h"
#include "workflows/deciding/repeat_watch.h"
#include "workflows/deciding/save_to_model.h"
#include "workflows/input_options.h"

namespace neural::workflows {
namespace {

constexpr OutputKind kPolicyFile = {"a policy", ".json", "{\n  \"format\": \"neural-policy\""};

void RefuseToReplaceInputs(const ThresholdJob& job) {
  std::vector<std::string> inputs = job.paths;
  for (const auto& other : {job.input.labels_file, job.save_to}) {
    if (other) inputs.push_back(*other);
  }
  if (job.save) RefuseToReplace(*job.save, inputs, kPolicyFile);
  if (job.save) inputs.push_back(*job.save);
  if (job.report) RefuseToReplace(*job.report, inputs, kReportFile);
}

// Keeps the column of --group as text. Without that flag, keeps columns such as customer_id, to
// warn if their values repeat.
io::InputOptions InputToCertify(const ThresholdJob& job) {
  io::InputOptions input = InputFor(job.evaluation, job.input);
  if (job.certify.by) input.by = {*job.certify.by};
  input.keep.clear();
  input.keep_if = nullptr;
  if (job.certify.group) {
    input.keep = {*job.certify.group};
  } else if (job.target.asks_for_guarantee()) {
    input.keep_if = [by = Lowercase(job.certify.by.value_or(""))](std::string_view name) {
      return NamesAnOwner(name) && Lowercase(name) != by;
    };
  }
  return input;
}

std::vector<std::string_view> GroupsOf(const TextColumn& column) {
  std::vector<std::string_view> groups(column.rows());
  for (size_t row = 0; row < groups.size(); ++row) groups[row] = Trimmed(column[row]);
  return groups;
}

// A model that refuses the policy leaves the policy file as it was, too.
void SaveChosenPolicy(const ThresholdJob& job, const metrics::ThresholdChoice& choice,
                      const ChosenOn& rows, const Progress& progress) {
  if (!choice.met()) {
    for (const auto& path : {job.save, job.save_to}) {
      if (path) progress.Note(fmt::format("Nothing was saved: {} is as it was.", *path));
    }
    return;
  }
  std::optional<AtomicFile> file;
  if (job.save) {
    file.emplace(*job.save).Write(SerializePolicy(*choice.policy));
    file->Finish();
  }
  if (job.save_to) {
    SaveToModel(*job.save_to, *choice.policy, rows, progress);
    progress.Note(fmt::format("Saved the threshold{} in {}.",
                              choice.slices.empty() && !job.target.reject ? "" : "s",
                              *job.save_to));
  }
  if (file) {
    file->Commit();
    progress.Note(fmt::format("Saved the policy in {}.", *job.save));
  }
}

}  // namespace

metrics::ThresholdChoice ChooseThreshold(const ThresholdJob& job, ThreadPool& pool,
                                         const Progress& progress) {
  metrics::Certifier certifier(job.evaluation, job.target, job.certify);
  RefuseToReplaceInputs(job);
  std::optional<PredictionSchema> first;
  RepeatWatch repeats;
  ChosenOn rows;
  const RowReader read = job.read ? job.read : FileReader(job.paths, pool, progress);
  read(InputToCertify(job), [&](const PredictionBatch& batch) {
    if (batch.rows() == 0) return certifier.Add(batch, pool);
    if (!first) first = *batch.schema;
    if (job.certify.group) {
      certifier.Add(batch, pool, GroupsOf(batch.kept.front()));
    } else {
      certifier.Add(batch, pool);
      for (const TextColumn& column : batch.kept) repeats.Add(column);
    }
    if (job.save_to) rows.Add(batch);
  });
  progress.Advance("certifying", -1);
  metrics::ThresholdChoice choice = certifier.Certify(pool);
  RecordColumns(*first, choice.policy->scores);
  if (const auto warning = repeats.Warning()) progress.Note(*warning);
  SaveChosenPolicy(job, choice, rows, progress);
  if (job.report) {
    const std::string files =
        fmt::format("{}", fmt::join(report::WithoutCommonFolder(job.paths), ", "));
    WriteFileAtomically(*job.report, DecisionReport(choice, certifier,
                                                    job.title.empty() ? files : job.title, pool));
  }
  return choice;
}

}  // namespace neural::workflows
