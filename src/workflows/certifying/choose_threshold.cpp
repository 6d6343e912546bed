#include "neural/workflows/choose_threshold.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "core/iso_time.h"
#include "core/os/atomic_file.h"
#include "neural/core/error.h"
#include "neural/report/threshold.h"
#include "report/words/file_names.h"
#include "workflows/certifying/dear_answers.h"
#include "workflows/certifying/same_rows.h"
#include "workflows/certifying/sample_input.h"
#include "workflows/certifying/save_to_model.h"
#include "workflows/output/output_guard.h"

namespace neural::workflows {
namespace {

void CheckThresholdJob(const ThresholdJob& job) {
  const metrics::Certifier checked(job.evaluation, job.target, job.certify);
  if (job.target.defers() != (job.defer_to || job.read_dear)) {
    throw Error("A cheap model that defers to a dear one has one target, for all their answers.",
                "Give --defer-to and --accuracy together.", "defer-to");
  }
  std::vector<std::string> inputs = job.paths;
  for (const auto& other : {job.input.labels_file, job.save_to, job.defer_to}) {
    if (other) inputs.push_back(*other);
  }
  OutputGuard guard(std::move(inputs), job.overwrite);
  guard.Check(job.save, kPolicyOutput);
  guard.Check(job.report, kDecisionReport);
  RefuseFilesGivenTwice(job.paths);
}

metrics::Certifier GatherOneModel(const ThresholdJob& job, const RowReader& read, ChosenOn& rows,
                                  ThreadPool& pool) {
  metrics::Certifier certifier(job.evaluation, job.target, job.certify);
  LogCheck log(job);
  SameRowsCheck files;
  MissingLabelCheck missing(job.evaluation.positive);
  read(InputToCertify(job, missing), [&](const PredictionBatch& batch) {
    log.Add(batch);
    files.Add(batch);
    missing.AddLabelled(batch);
    certifier.Add(batch, pool);
    if (job.save_to) rows.Add(batch);
  });
  log.Finish();
  files.Finish();
  missing.Finish();
  return certifier;
}

metrics::Certifier GatherTwoModels(const ThresholdJob& job, const RowReader& read, ChosenOn& rows,
                                   ThreadPool& pool, const Progress& progress) {
  MissingLabelCheck missing(job.evaluation.positive);
  io::InputOptions input = InputToCertify(job, missing);
  Predictions cheap;
  read(input, [&cheap](const PredictionBatch& batch) { cheap.Append(batch); });
  missing.AddLabelled(cheap.Batch());
  missing.Finish();
  input.on_unlabelled = nullptr;
  const RowsOfTwoModels both = JoinDearAnswers(
      std::move(cheap), job.read_dear ? job.read_dear : FileReader({*job.defer_to}, pool, progress),
      input);
  const PredictionBatch batch = both.cheap.Batch();
  LogCheck log(job);
  log.Add(batch);
  log.Finish();
  metrics::ThresholdTarget target = job.target;
  if (both.labels_are_its_answers) target.goal = metrics::Goal::kAgreement;
  metrics::Certifier certifier(job.evaluation, target, job.certify);
  certifier.AddWithDearModel(batch, both.dear_right, pool);
  if (job.save_to) rows.Add(batch);
  return certifier;
}

// A model that refuses the policy leaves the policy file as it was, too.
void SaveChosenPolicy(const ThresholdJob& job, metrics::ThresholdChoice& choice,
                      std::optional<ModelToUpdate>& model, const ChosenOn& rows,
                      const Progress& progress) {
  if (!choice.met()) {
    for (const auto& path : {job.save, job.save_to}) {
      if (path) progress.Note(fmt::format("Nothing was saved: {} is as it was.", *path));
    }
    return;
  }
  policy::Policy& policy = *choice.policy;
  if (model) model->Take(policy, rows);
  std::optional<AtomicFile> file;
  if (job.save) {
    file.emplace(*job.save).Write(SerializePolicy(policy));
    file->Finish();
  }
  if (model) {
    model->Save();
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
  CheckThresholdJob(job);
  std::optional<ModelToUpdate> model;
  if (job.save_to) model.emplace(*job.save_to);
  ChosenOn rows;
  const RowReader read = job.read ? job.read : FileReader(job.paths, pool, progress);
  metrics::Certifier certifier = job.target.defers()
                                     ? GatherTwoModels(job, read, rows, pool, progress)
                                     : GatherOneModel(job, read, rows, pool);
  progress.Advance("certifying", -1);
  metrics::ThresholdChoice choice = certifier.Certify(pool);
  if (model && !job.fresh && job.target.asks_for_guarantee()) model->RequireOwnRows(rows);
  policy::Provenance& provenance = choice.policy->provenance;
  provenance = {IsoTimeNow(), job.paths};
  for (const auto& other : {job.input.labels_file, job.defer_to}) {
    if (other) provenance.files.push_back(*other);
  }
  SaveChosenPolicy(job, choice, model, rows, progress);
  if (job.report) {
    const std::string files =
        fmt::format("{}", fmt::join(report::WithoutCommonFolder(job.paths), ", "));
    WriteFileAtomically(*job.report,
                        report::ToHtml(choice, job.title.empty() ? files : job.title, pool));
  }
  return choice;
}

}  // namespace neural::workflows
