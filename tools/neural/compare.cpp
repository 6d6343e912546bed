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
  app.add_option("B", job.path_b, "The other's, in the same order")->type_name("FILE")->required();
  app.add_option("--precision", job.comparison.precision,
                 "Show which accepts more at this precision; default 0.99")
      ->type_name("P");
  app.add_option("--report", job.report, "Write a page that overlays both")->type_name("FILE.html");
  app.add_flag("--json", arguments->json, "Print one JSON document");
  AddInputFlags(app, job.input, job.comparison.evaluation);
  app.footer(
      "Each difference is A less B.\n\nExample:\n"
      "  neural compare new/predictions.csv old/predictions.csv --precision 0.995");

  return [arguments](Context& context) {
    const metrics::Comparison comparison =
        workflows::Compare(arguments->job, context.pool, context.console.progress());
    context.console.Print(arguments->json ? report::ToJson(comparison)
                                          : report::ToText(comparison));
    return ExitStatus::kDone;
  };
}

}  // namespace neural::cli
