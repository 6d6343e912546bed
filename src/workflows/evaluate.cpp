#include "neural/workflows/evaluate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "certify/sample/row_keys.h"
#include "core/os/atomic_file.h"
#include "neural/report/evaluation.h"
#include "neural/report/html.h"
#include "neural/report/svg.h"
#include "report/words/file_names.h"
#include "report/words/number_text.h"
#include "workflows/input_options.h"
#include "workflows/output/output_guard.h"

namespace neural::workflows {
namespace {

// A bounded evaluation counts only at the thresholds that it knows in advance.
metrics::EvaluationOptions OptionsOfJob(const EvaluationJob& job,
                                        const std::vector<report::Gate>& gates) {
  metrics::EvaluationOptions options = job.evaluation;
  options.by_class = options.by_class || job.report.has_value();
  for (const report::Gate& gate : gates) {
    if (options.bounded && gate.threshold() &&
        std::ranges::count(options.thresholds, *gate.threshold()) == 0) {
      options.thresholds.push_back(*gate.threshold());
    }
  }
  return options;
}

void WriteEvaluationFiles(const EvaluationJob& job, const EvaluationResult& result) {
  const metrics::Evaluation& evaluation = result.evaluation;
  if (job.curve) report::WriteCurve(evaluation, *job.curve);
  if (job.plot) WriteFileAtomically(*job.plot, report::ToSvg(evaluation));
  if (job.report) {
    const std::string files =
        fmt::format("{}", fmt::join(report::WithoutCommonFolder(job.paths), ", "));
    WriteFileAtomically(
        *job.report,
        report::ToHtml(evaluation, {.title = job.title.empty() ? files : job.title,
                                    .description = job.title.empty() ? "" : report::Abridged(files),
                                    .gates = result.verdicts}));
  }
}

}  // namespace

EvaluationResult Evaluate(const EvaluationJob& job, ThreadPool& pool, const Progress& progress) {
  std::vector<std::string> inputs = job.paths;
  if (job.input.labels_file) inputs.push_back(*job.input.labels_file);
  OutputGuard guard(inputs, job.overwrite);
  guard.Check(job.curve, kCurveOutput);
  guard.Check(job.plot, kPlotOutput);
  guard.Check(job.report, kEvaluationReport);
  const std::vector<report::Gate> gates(job.gates.begin(), job.gates.end());
  metrics::Evaluator evaluator(OptionsOfJob(job, gates));
  io::InputOptions input = InputFor(job.evaluation, job.input);
  // The page guarantees thresholds, which it must not do for rows that share an owner.
  metrics::RowKeys keys(std::nullopt, std::nullopt);
  if (job.report) input.keep_if = metrics::MayHoldGroups;
  io::ReadPredictions(job.paths, input, pool, progress, [&](const PredictionBatch& batch) {
    evaluator.Add(batch, pool);
    if (job.report) keys.Add(batch);
  });
  progress.Advance("sorting", -1);
  EvaluationResult result{std::move(evaluator).Compute(pool)};
  result.evaluation.has_related_rows = !std::move(keys).Finish().keys.empty();
  for (const report::Gate& gate : gates) result.verdicts.push_back(gate.Check(result.evaluation));
  WriteEvaluationFiles(job, result);
  return result;
}

}  // namespace neural::workflows
