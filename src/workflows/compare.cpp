#include "neural/workflows/compare.h"

#include "certify/gathering/row_facts.h"
#include "core/os/atomic_file.h"
#include "neural/core/error.h"
#include "neural/report/html.h"
#include "predictions/paired_predictions.h"
#include "workflows/compare_rows.h"
#include "workflows/input_options.h"
#include "workflows/output/output_guard.h"

namespace neural::workflows {
namespace {

metrics::ComparisonOptions ComparisonOptionsOf(const ComparisonJob& job,
                                               const std::vector<report::Gate>& gates) {
  metrics::ComparisonOptions options = job.comparison;
  options.evaluation.by_class = options.evaluation.by_class || job.report.has_value();
  for (const report::Gate& gate : gates) {
    if (gate.threshold() && std::ranges::count(options.thresholds, *gate.threshold()) == 0) {
      options.thresholds.push_back(*gate.threshold());
    }
  }
  return options;
}

}  // namespace

void KeepRelatingColumns(const ComparisonJob& job, io::InputOptions& input) {
  input.keep_if = [group = job.comparison.group](std::string_view column) {
    return metrics::TellsOfTheSample(column) || (group && metrics::IsColumnOfGroup(column, *group));
  };
}

ComparisonResult CompareRows(const Predictions& a, const Predictions& b, const ComparisonJob& job,
                             ThreadPool& pool, const Progress& progress) {
  const std::vector<report::Gate> gates(job.gates.begin(), job.gates.end());
  ComparisonResult result{
      metrics::Compare(a.Batch(), b.Batch(), ComparisonOptionsOf(job, gates), pool, progress)};
  for (const report::Gate& gate : gates) result.verdicts.push_back(gate.Check(result.comparison));
  return result;
}

ComparisonResult CompareAndCheck(const ComparisonJob& job, ThreadPool& pool,
                                 const Progress& progress) {
  for (const std::string& gate : job.gates)
    report::Gate{gate};  // A slip is refused before the wait.
  if (job.path_a == "-" && job.path_b == "-") {
    throw Error("Standard input can hold only one of the two.", "Give the other as a file.");
  }
  OutputGuard({job.path_a, job.path_b, job.input.labels_file.value_or("")}, job.overwrite)
      .Check(job.report, kComparisonReport);
  io::InputOptions input = InputFor(job.comparison.evaluation, job.input);
  KeepRelatingColumns(job, input);
  const auto [a, b] = io::ReadPairedPredictions(job.path_a, job.path_b, input, pool, progress);
  ComparisonResult result = CompareRows(a, b, job, pool, progress);
  if (job.report) {
    WriteFileAtomically(*job.report, report::ToHtml(result.comparison, {.title = job.title,
                                                                        .gates = result.verdicts}));
  }
  return result;
}

}  // namespace neural::workflows
