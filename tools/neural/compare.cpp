#include "neural/workflows/compare.h"

#include <memory>

#include "command.h"
#include "input_flags.h"
#include "neural/report/comparison.h"

namespace neural::cli {

Runner DefineCompare(CLI::App& app) {
  struct Arguments {
    workflows::ComparisonJob job;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  workflows::ComparisonJob& job = arguments->job;

  app.description("Compare two models on the same rows, with paired tests");
  app.add_option("A", job.path_a, "One model's predictions")->type_name("FILE")->required();
  app.add_option("B", job.path_b, "The other's, in the same order or with --id")
      ->type_name("FILE")
      ->required();
  app.add_option("--precision", job.comparison.precision,
                 "Show which accepts more at this precision; default 0.99")
      ->type_name("P");
  AddListFlag(app, "--thresholds", job.comparison.thresholds,
              "Also compare precision, recall and coverage there")
      ->type_name("A,B");
  AddSliceFlag(app, job.input, "Also compare on each group of this column of A; may be repeated");
  CLI::Option* page = app.add_option("--report", job.report, "Write a page that overlays both")
                          ->type_name("FILE.html");
  app.add_option("--title", job.title, "The page's heading")->type_name("TEXT")->needs(page);
  app.add_option("--require", job.gates,
                 "Exit 1 unless METRIC.lower>=X holds; also upper, difference, p_value and <=")
      ->type_name("GATE")
      ->allow_extra_args(false);
  app.add_flag("--json", arguments->json, "Print one JSON document");
  AddInputFlags(app, job.input, job.comparison.evaluation);
  app.footer(
      "Each difference is A less B.\n\nExample:\n"
      "  neural compare new/predictions.csv old/predictions.csv --require 'accuracy.lower>=-0.01'");

  return [arguments](Context& context) {
    Console& console = context.console;
    const workflows::ComparisonResult result =
        workflows::CompareAndCheck(arguments->job, context.pool, console.progress());
    console.Print(arguments->json ? report::ToJson(result.comparison)
                                  : report::ToText(result.comparison));
    for (const auto& verdict : result.verdicts) console.Note(verdict.explanation);
    return result.gates_hold() ? ExitStatus::kDone : ExitStatus::kNotMet;
  };
}

}  // namespace neural::cli
