#include "neural/report/threshold.h"

#include <memory>

#include "command.h"
#include "flags.h"
#include "neural/workflows/choose_threshold.h"

namespace neural::cli {

Runner DefineThreshold(CLI::App& app) {
  struct Arguments {
    workflows::ThresholdJob job;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  workflows::ThresholdJob& job = arguments->job;

  app.description("Choose the confidence threshold that meets a target, with a guarantee");
  AddPaths(app, "PREDICTIONS", job.paths, "Predictions on held-out rows, or - for standard input");
  app.add_flag("--json", arguments->json, "Print one JSON document");
  AddFlags(app, job);
  app.footer(
      "Exits with 1 when the target cannot be met.\n\nExamples:\n"
      "  neural threshold holdout.csv --precision 0.95 --per-class --save policy.json\n"
      "  neural threshold fraud.csv --precision 0.9 --npv 0.999 --group customer\n"
      "  neural threshold run/holdout.csv --precision 0.99 --save-to run/model.safetensors");

  return [arguments](Context& context) {
    const metrics::ThresholdChoice choice =
        workflows::ChooseThreshold(arguments->job, context.pool, context.console.progress());
    context.console.Print(arguments->json ? report::ToJson(choice) : report::ToText(choice));
    return choice.met() ? ExitStatus::kDone : ExitStatus::kNotMet;
  };
}

}  // namespace neural::cli
