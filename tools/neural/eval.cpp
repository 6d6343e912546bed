#include <memory>

#include "command.h"
#include "flags.h"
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
  AddPaths(app, "PREDICTIONS", job.paths,
           "Tables or NumPy arrays, a folder of parts, or - for standard input");
  app.add_flag("--json", arguments->json, "Print one JSON document");
  AddFlags(app, job);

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
