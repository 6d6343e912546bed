#include <algorithm>
#include <memory>

#include "command.h"
#include "core/atomic_file.h"
#include "core/keep_inputs.h"
#include "input_flags.h"
#include "neural/report/evaluation.h"
#include "neural/report/gate.h"
#include "neural/report/html.h"
#include "neural/report/svg.h"
#include "neural/workflows/evaluate.h"

namespace neural::cli {
namespace {

struct EvalArguments {
  std::vector<std::string> paths;
  io::InputOptions input;
  metrics::EvaluationOptions options;
  std::optional<std::string> curve;
  std::optional<std::string> plot;
  std::optional<std::string> report;
  std::vector<std::string> gates;
  bool json = false;
};

void WriteEvalFiles(const EvalArguments& arguments, const metrics::Evaluation& evaluation) {
  if (arguments.curve) report::WriteCurve(evaluation, *arguments.curve);
  if (arguments.plot) WriteFileAtomically(*arguments.plot, report::ToSvg(evaluation));
  if (arguments.report) {
    WriteFileAtomically(*arguments.report,
                        report::ToHtml(evaluation, {.title = CLI::detail::join(arguments.paths)}));
  }
}

ExitStatus RunEval(EvalArguments arguments, Context& context) {
  for (const auto& output : {arguments.curve, arguments.plot, arguments.report}) {
    if (output) RefuseToReplace(*output, arguments.paths);
    if (output && arguments.input.labels_file)
      RefuseToReplace(*output, {*arguments.input.labels_file});
  }
  const std::vector<report::Gate> gates(arguments.gates.begin(), arguments.gates.end());
  std::vector<double>& thresholds = arguments.options.thresholds;
  for (const report::Gate& gate : gates) {
    if (arguments.options.bounded && gate.threshold() &&
        std::ranges::count(thresholds, *gate.threshold()) == 0) {
      thresholds.push_back(*gate.threshold());
    }
  }
  const metrics::Evaluation evaluation =
      workflows::EvaluateFiles(arguments.paths, arguments.input, arguments.options, context.pool,
                               context.console.progress());

  std::vector<report::Gate::Verdict> verdicts;
  verdicts.reserve(gates.size());
  for (const report::Gate& gate : gates) verdicts.push_back(gate.Check(evaluation));
  WriteEvalFiles(arguments, evaluation);
  context.console.Print(arguments.json ? report::ToJson(evaluation) : report::ToText(evaluation));
  for (const auto& verdict : verdicts) context.console.Note(verdict.explanation);
  return std::ranges::all_of(verdicts, &report::Gate::Verdict::holds) ? ExitStatus::kDone
                                                                      : ExitStatus::kNotMet;
}

}  // namespace

Runner DefineEval(CLI::App& app) {
  const auto arguments = std::make_shared<EvalArguments>();
  app.description("Measure any model's predictions, and whether its confidence can be trusted");
  app.footer("Example:\n  neural eval predictions.csv --require 'precision@0.9>=0.99'");
  app.add_option("PREDICTIONS", arguments->paths,
                 "CSV, TSV, JSON Lines, JSON, NPY or NPZ, plain or .gz; - for standard input")
      ->type_name("FILE")
      ->required();
  AddListFlag(app, "--thresholds", arguments->options.thresholds,
              "Where to count; default 0.1,0.15,0.25,0.5,0.75,0.9,0.99")
      ->type_name("A,B");
  app.add_option("--by", arguments->input.by, "Also measure each group of this column")
      ->type_name("COLUMN");
  app.add_option("--bins", arguments->options.bins, "Calibration bins; default 15")->type_name("N");
  app.add_flag("--bounded", arguments->options.bounded,
               "Use fixed memory for any number of rows; areas come with bounds");
  app.add_option("--curve", arguments->curve, "Write the counts at every distinct score")
      ->type_name("FILE.csv");
  app.add_option("--plot", arguments->plot, "Draw the precision-recall curve")
      ->type_name("FILE.svg");
  app.add_option("--report", arguments->report, "Write a report to explore offline")
      ->type_name("FILE.html");
  app.add_option("--require", arguments->gates, "Exit 1 unless KEY[@THRESHOLD]>=X (or <=X) holds")
      ->type_name("GATE")
      ->allow_extra_args(false);
  app.add_flag("--json", arguments->json, "Print one JSON document");
  AddInputFlags(app, arguments->input, arguments->options);
  return [arguments](Context& context) { return RunEval(*arguments, context); };
}

}  // namespace neural::cli
