#include "neural/workflows/predict.h"

#include <memory>
#include <optional>

#include "command.h"
#include "decision_flags.h"
#include "input_flags.h"
#include "neural/formats/model_file.h"

namespace neural::cli {
namespace {

struct PredictArguments {
  std::string model;
  workflows::DataFiles files;
  std::optional<double> threshold;
  DecisionOutput output;
};

ExitStatus RunPredict(const PredictArguments& arguments, Context& context) {
  nn::Classifier classifier = formats::LoadModel(arguments.model);
  if (arguments.threshold) classifier.set_threshold(*arguments.threshold);
  Console& console = context.console;
  workflows::PredictionCounts counts;
  std::vector<std::string> inputs = arguments.files.more_data;
  inputs.insert(inputs.end(),
                {arguments.model, arguments.files.data, arguments.files.labels_file.value_or("")});
  WriteDecisions(
      arguments.output, inputs, console, [&](const WriteText& write, const Progress& progress) {
        counts = workflows::PredictFile(classifier, arguments.files, write, context.pool, progress);
      });
  arguments.output.json ? console.Print(ToJson(counts)) : console.Note(ToText(counts));
  return ExitStatus::kDone;
}

}  // namespace

Runner DefinePredict(CLI::App& app) {
  app.description("Predict with a trained model, and abstain below its threshold");
  app.footer("Example:\n  neural predict run/model.safetensors new.csv --out answers.csv");
  const auto arguments = std::make_shared<PredictArguments>();
  app.add_option("MODEL", arguments->model, "A model.safetensors")->type_name("")->required();
  AddDataArgument(app, arguments->files.data, arguments->files.more_data,
                  "Tables, NumPy arrays, pictures, a folder of parts, pictures or IDX files, or -");
  app.add_option("--threshold", arguments->threshold, "In place of the saved one, in its view")
      ->type_name("T");
  app.add_option("--label", arguments->files.label, "The column of the truth, if newly named")
      ->type_name("COLUMN");
  app.add_option("--labels", arguments->files.labels_file, "The truth, in another file")
      ->type_name("FILE");
  AddDecisionFlags(app, arguments->files.keep, arguments->files.review, arguments->output);
  AddReadingFlags(app, arguments->files.reading, "Input");
  return [arguments](Context& context) { return RunPredict(*arguments, context); };
}

}  // namespace neural::cli
