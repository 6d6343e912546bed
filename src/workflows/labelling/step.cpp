// What `neural label` does by files.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/os/atomic_file.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "neural/workflows/labelling.h"
#include "workflows/certifying/save_to_model.h"
#include "workflows/labelling/answer_sheets.h"
#include "workflows/labelling/label_studio.h"
#include "workflows/output/output_guard.h"

namespace neural::workflows {
namespace {

// A sheet that somebody has filled in must stay until its labels are among the answers.
void KeepUnaddedLabels(const Labelling& labelling, const std::string& path, bool overwrite,
                       ThreadPool& pool) {
  if (overwrite || !HoldsContent(path)) return;
  std::set<std::string> answered;
  for (const LabelAnswer& answer : labelling.answers()) answered.insert(answer.id);
  std::string objection;
  try {
    for (const LabelAnswer& answer : ReadLabelAnswers(path, labelling, {}, pool)) {
      if (!answered.contains(labelling.Show(answer.id).id)) {
        objection = "holds labels that were not taken with --add";
      }
    }
  } catch (const Error&) {
    objection = "is not a sheet of this pool";
  }
  if (!objection.empty()) OutputGuard({}, false).Object(path, objection);
}

void WriteNextRows(Labelling& labelling, const LabellingJob& job, const LabellingStep& step,
                   ThreadPool& pool, const Progress& progress) {
  KeepUnaddedLabels(labelling, *step.out, step.overwrite, pool);
  std::vector<ShownRow> rows;
  for (const std::string& id : labelling.Next(*step.next)) rows.push_back(labelling.Show(id));
  const bool is_tasks = Lowercase(*step.out).ends_with(".json");
  WriteFileAtomically(*step.out, is_tasks ? LabelStudioTasks(rows) : SheetText(labelling, rows));
  progress.Note(fmt::format("Wrote {} {} to {}.", WithCommas(rows.size()),
                            rows.size() == 1 ? "row" : "rows", Printable(*step.out)));
  if (job.precision && !rows.empty() && rows.size() < *step.next) {
    progress.Note("No more are worth labelling until these have their answers.");
  }
}

void SaveLabelledPolicy(LabellingStatus& status, const LabellingStep& step,
                        const Progress& progress) {
  if (step.save_to && status.met()) {
    ModelToUpdate model(*step.save_to);
    model.Take(*status.policy, {.schema = status.policy->scores});
    model.Save();
    progress.Note(
        "The policy holds only if this model made the pool, from rows that were new to it.");
  }
  if (step.save && status.met()) policy::SavePolicy(*status.policy, *step.save);
  for (const auto& path : {step.save_to, step.save}) {
    if (!path) continue;
    progress.Note(status.met()
                      ? fmt::format("Saved the policy in {}.", Printable(*path))
                      : fmt::format("Nothing was saved: {} is as it was.", Printable(*path)));
  }
}

}  // namespace

void CheckOutputs(const LabellingJob& job, const LabellingStep& step) {
  if (!job.precision && (step.save || step.save_to)) {
    throw Error("Only labels for a --precision give a policy to save.", {}, "precision");
  }
  if (step.next.has_value() != step.out.has_value()) {
    throw Error("--next and --out go together: how many rows to write, and where.", {}, "next");
  }
  std::vector<std::string> inputs = job.paths;
  for (const auto& path : {job.data, job.answers, job.input.labels_file, step.save_to}) {
    if (path) inputs.push_back(*path);
  }
  // One sheet may serve round after round, and the new policy may take the old one's place.
  for (const std::string& path : step.add) {
    if (path != step.out) inputs.push_back(path);
  }
  OutputGuard guard(inputs, step.overwrite);
  guard.Check(step.out, kSheetOutput);
  guard.Check(step.save, kPolicyOutput);
}

LabellingStatus TakeStep(Labelling& labelling, const LabellingJob& job, const LabellingStep& step,
                         ThreadPool& pool, const Progress& progress) {
  CheckOutputs(job, step);
  std::vector<LabelAnswer> answers;
  for (const std::string& path : step.add) {
    std::ranges::move(ReadLabelAnswers(path, labelling, job.input, pool, progress),
                      std::back_inserter(answers));
  }
  if (const auto seen = std::ranges::count(answers, true, &LabelAnswer::saw_model);
      seen > 0 && !job.review) {
    progress.Note(fmt::format(
        "Answers that were given beside the model's own: {}. Those that agree with it stay open.",
        WithCommas(seen)));
  }
  // Handing out rows starts the answers file too, which fixes the pool, the seed and the target.
  if (!step.add.empty() || step.next) labelling.Add(answers);
  if (step.next) WriteNextRows(labelling, job, step, pool, progress);
  LabellingStatus status = labelling.Status();
  SaveLabelledPolicy(status, step, progress);
  return status;
}

}  // namespace neural::workflows
