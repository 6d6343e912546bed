#include "neural/workflows/compare.h"

#include "core/atomic_file.h"
#include "core/keep_inputs.h"
#include "neural/core/error.h"
#include "neural/report/html.h"
#include "workflows/input_options.h"

namespace neural::workflows {

metrics::Comparison Compare(const ComparisonJob& job, ThreadPool& pool, const Progress& progress) {
  if (job.path_a == "-" && job.path_b == "-") {
    throw Error("Standard input can hold only one of the two.", "Give the other as a file.");
  }
  if (job.report)
    RefuseToReplace(*job.report, {job.path_a, job.path_b, job.input.labels_file.value_or("")});
  const io::InputOptions input = InputFor(job.comparison.evaluation, job.input);
  const Predictions a = io::ReadAllPredictions({job.path_a}, input, pool, progress);
  const Predictions b = io::ReadAllPredictions({job.path_b}, input, pool, progress);
  metrics::Comparison comparison =
      metrics::Compare(a.Batch(), b.Batch(), job.comparison, pool, progress);
  if (job.report) {
    WriteFileAtomically(*job.report, report::ToHtml(comparison));
  }
  return comparison;
}

}  // namespace neural::workflows
