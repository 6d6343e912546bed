#include "neural/workflows/predict.h"

#include <unistd.h>

#include <memory>
#include <optional>

#include "command.h"
#include "core/atomic_file.h"
#include "core/keep_inputs.h"
#include "core/text.h"
#include "input_flags.h"
#include "interrupt.h"
#include "neural/formats/model_file.h"

namespace neural::cli {
namespace {

struct PredictArguments {
  std::string model;
  workflows::DataFiles files;
  std::optional<double> threshold;
  std::optional<std::string> out;
  bool json = false;
};

// A file or a pipe gets names as they are; a terminal must not act on escapes in them.
void PrintCsvLines(std::string_view text, Console& console) {
  if (isatty(STDOUT_FILENO) == 0) return console.Print(text);
  for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
    console.Print(Printable(text.substr(0, end)) + '\n');
    text.remove_prefix(end + 1);
  }
}

ExitStatus RunPredict(const PredictArguments& arguments, Context& context) {
  nn::Classifier classifier = formats::LoadModel(arguments.model);
  if (arguments.threshold) classifier.set_threshold(*arguments.threshold);
  Console& console = context.console;
  workflows::PredictionCounts counts;
  if (arguments.out) {
    std::vector<std::string> inputs = arguments.files.more_data;
    inputs.insert(inputs.end(), {arguments.model, arguments.files.data,
                                 arguments.files.labels_file.value_or("")});
    RefuseToReplace(*arguments.out, inputs);
    RunInterruptibly(console, "Stopped; nothing was written.", [&](const Progress& progress) {
      AtomicFile file(*arguments.out);
      const auto write = [&file](std::string_view text) { file.Write(text); };
      counts = workflows::PredictFile(classifier, arguments.files, write, context.pool, progress);
      file.Commit();
    });
  } else {
    const auto write = [&console](std::string_view text) { PrintCsvLines(text, console); };
    counts = workflows::PredictFile(classifier, arguments.files, write, context.pool,
                                    console.progress());
  }
  arguments.json ? console.Print(ToJson(counts)) : console.Note(ToText(counts));
  return ExitStatus::kDone;
}

}  // namespace

Runner DefinePredict(CLI::App& app) {
  app.description("Predict with a trained model, and abstain below its threshold");
  app.footer("Example:\n  neural predict run/model.safetensors new.csv --out answers.csv");
  const auto arguments = std::make_shared<PredictArguments>();
  app.add_option("MODEL", arguments->model, "A model.safetensors")->type_name("")->required();
  AddDataArgument(app, arguments->files.data, arguments->files.more_data,
                  "Tables, NumPy arrays, a folder of parts or of IDX files, or -");
  app.add_option("--threshold", arguments->threshold, "In place of the saved one, in its view")
      ->type_name("T");
  app.add_option("--label", arguments->files.label, "The column of the truth, if newly named")
      ->type_name("COLUMN");
  app.add_option("--labels", arguments->files.labels_file, "The truth, in another file")
      ->type_name("FILE");
  AddListFlag(app, "--keep", arguments->files.keep, "Columns to write as they came")
      ->type_name("A,B");
  AddReadingFlags(app, arguments->files.reading, "Input");
  app.add_option("--out", arguments->out, "Default: standard output")->type_name("FILE.csv");
  app.add_flag("--json", arguments->json, "Print the counts as one JSON document")->needs("--out");
  return [arguments](Context& context) { return RunPredict(*arguments, context); };
}

}  // namespace neural::cli
