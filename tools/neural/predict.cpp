#include "neural/workflows/predict.h"

#include <memory>
#include <optional>

#include "command.h"
#include "decision_flags.h"
#include "flags.h"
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
  std::vector<std::string> inputs = arguments.files.data;
  inputs.insert(inputs.end(), {arguments.model, arguments.files.labels_file.value_or("")});
  WriteDecisions(
      arguments.output, inputs, console, [&](const WriteText& write, const Progress& progress) {
        counts = workflows::PredictFile(classifier, arguments.files, write, context.pool, progress);
      });
  arguments.output.json ? console.Print(ToJson(counts)) : console.Note(ToText(counts));
  return Conclude(counts.decided, console);
}

}  // namespace

Runner DefinePredict(CLI::App& app) {
  app.description("Predict with a trained model, and abstain below its threshold");
  app.footer("Example:\n  neural predict run/model.safetensors new.csv --out answers.csv");
  const auto arguments = std::make_shared<PredictArguments>();
  app.add_option("MODEL", arguments->model, "A model.safetensors")->type_name("")->required();
  AddPaths(app, "DATA", arguments->files.data,
           "Tables, NumPy arrays, pictures, a folder of parts, pictures or IDX files, or -");
  app.add_option("--threshold", arguments->threshold, "In place of the saved one, in its view")
      ->type_name("T");
  AddDecisionFlags(app, arguments->output);
  AddFlags(app, arguments->files);
  return [arguments](Context& context) { return RunPredict(*arguments, context); };
}

}  // namespace neural::cli
