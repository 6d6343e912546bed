#include "neural/workflows/compare.h"

#include <memory>

#include "command.h"
#include "flags.h"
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
  app.add_flag("--json", arguments->json, "Print one JSON document");
  AddFlags(app, job);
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
