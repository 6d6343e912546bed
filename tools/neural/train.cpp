#include "neural/workflows/train.h"

#include <fmt/format.h>

#include <memory>

#include "command.h"
#include "flags.h"
#include "interrupt.h"
#include "neural/metrics/evaluator.h"

namespace neural::cli {
namespace {

struct TrainArguments {
  workflows::TrainingFiles files;
  workflows::TrainingOptions options;
  bool json = false;
};

ExitStatus RunTrain(const TrainArguments& arguments, Context& context) {
  Console& console = context.console;
  const auto show_epoch = [&](const workflows::EpochReport& report) {
    arguments.json ? console.Note(ToText(report)) : console.Print(ToText(report));
  };
  RunInterruptibly(
      console, "Stopped. To go on, give the same command with --resume.",
      [&](const Progress& progress) {
        const workflows::TrainingResult result = workflows::Train(
            arguments.files, arguments.options, context.pool, progress, show_epoch);
        console.Print(arguments.json ? ToJson(result) : ToText(result));
        console.Note(fmt::format("Wrote {}/model.safetensors, with report.html beside it.",
                                 arguments.files.out));
      });
  return ExitStatus::kDone;
}

}  // namespace

Runner DefineTrain(CLI::App& app) {
  app.description("Train a classifier on a table, on arrays or on images");
  app.footer("Example:\n  neural train penguins.csv --label species --out run");
  const auto arguments = std::make_shared<TrainArguments>();
  AddPaths(app, "DATA", arguments->files.data,
           "Tables, NumPy arrays, or a folder of parts, pictures or IDX files");
  AddFlags(app, arguments->files, arguments->options);
  const CLI::Option* thresholds =
      app.add_option("--thresholds", "Print the counts after each epoch, at these or the defaults")
          ->type_name("[A,B]")
          ->expected(0, 1)
          ->delimiter(',')
          ->take_all();
  app.add_flag("--json", arguments->json, "Print one JSON document");
  return [arguments, thresholds](Context& context) {
    if (thresholds->count() > 0) {
      arguments->options.thresholds = thresholds->results().front().empty()
                                          ? metrics::EvaluationOptions().thresholds
                                          : thresholds->as<std::vector<double>>();
    }
    return RunTrain(*arguments, context);
  };
}

}  // namespace neural::cli
