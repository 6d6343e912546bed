#include <memory>

#include "command.h"
#include "input_flags.h"
#include "neural/report/evaluation.h"
#include "neural/workflows/evaluate.h"

namespace neural::cli {

Runner DefineEval(CLI::App& app) {
  struct Arguments {
    workflows::EvaluationJob job;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  workflows::EvaluationJob& job = arguments->job;

  app.description("Measure any model's predictions, and whether its confidence can be trusted");
  app.footer("Example:\n  neural eval predictions.csv --require 'precision@0.9>=0.99'");
  app.add_option("PREDICTIONS", job.paths,
                 "Tables or NumPy arrays, a folder of parts, or - for standard input")
      ->type_name("FILE")
      ->required();
  AddListFlag(app, "--thresholds", job.evaluation.thresholds,
              "Where to count; default 0.1,0.15,0.25,0.5,0.75,0.9,0.99")
      ->type_name("A,B");
  AddSliceFlag(app, job.input, "Also measure each group of this column; may be repeated");
  app.add_option("--bins", job.evaluation.bins, "Calibration bins; default 15")->type_name("N");
  app.add_flag("--bounded", job.evaluation.bounded,
               "Use fixed memory for any number of rows; areas come with bounds");
  app.add_option("--curve", job.curve, "Write the counts at every distinct score")
      ->type_name("FILE.csv");
  app.add_option("--plot", job.plot, "Draw the precision-recall curve")->type_name("FILE.svg");
  CLI::Option* page = app.add_option("--report", job.report, "Write a report to explore offline")
                          ->type_name("FILE.html");
  app.add_option("--title", job.title, "The report's heading")->type_name("TEXT")->needs(page);
  app.add_option("--require", job.gates,
                 "Exit 1 unless KEY[@THRESHOLD]>=X (or <=X) holds; * is every slice or class")
      ->type_name("GATE")
      ->allow_extra_args(false);
  app.add_flag("--json", arguments->json, "Print one JSON document");
  AddInputFlags(app, job.input, job.evaluation);

  return [arguments](Context& context) {
    Console& console = context.console;
    const workflows::EvaluationResult result =
        workflows::Evaluate(arguments->job, context.pool, console.progress());
    console.Print(arguments->json ? report::ToJson(result.evaluation)
                                  : report::ToText(result.evaluation));
    for (const auto& verdict : result.verdicts) console.Note(verdict.explanation);
    return result.gates_hold() ? ExitStatus::kDone : ExitStatus::kNotMet;
  };
}

}  // namespace neural::cli
