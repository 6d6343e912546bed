#include "neural/workflows/train.h"

#include <fmt/format.h>

#include <memory>

#include "command.h"
#include "input_flags.h"
#include "interrupt.h"
#include "neural/metrics/evaluator.h"

namespace neural::cli {
namespace {

struct TrainArguments {
  workflows::TrainingFiles files;
  workflows::TrainingOptions options;
  bool json = false;
};

// CLI11 would wrap a negative number round into a huge count.
CLI::Validator WholeNumber() {
  return {[](const std::string& text) {
            const bool is_whole = text.find_first_not_of("0123456789") == std::string::npos;
            return is_whole && !text.empty() ? "" : text + " is not a whole number of 0 or more";
          },
          ""};
}

template <typename Field, typename Choice>
CLI::Option* AddChoiceFlag(CLI::App& app, const char* name, Field& choice,
                           Choice (*parse)(std::string_view), const char* description) {
  return app.add_option_function<std::string>(
      name, [&choice, parse](const std::string& text) { choice = parse(text); }, description);
}

void AddTrainingFileFlags(CLI::App& app, workflows::TrainingFiles& files) {
  const auto flag = [](CLI::Option* option, const char* value) {
    option->type_name(value)->group("Data");
  };
  AddDataArgument(app, files.data, files.more_data,
                  "Tables, NumPy arrays, or a folder of parts, pictures or IDX files");
  flag(app.add_option("--label", files.label, "The column of the classes"), "COLUMN");
  flag(app.add_option("--labels", files.labels_file, "The classes, in another file"), "FILE");
  flag(AddListFlag(app, "--ignore", files.ignore, "Columns to leave out"), "A,B");
  flag(AddListFlag(app, "--categorical", files.categorical, "Columns whose numbers are codes"),
       "A,B");
  flag(AddListFlag(app, "--classes", files.classes, "Names for the labels 0, 1, 2 and so on"),
       "A,B");
  flag(app.add_option("--weight", files.weight, "How much each row counts"), "COLUMN");
  flag(AddChoiceFlag(app, "--date-order", files.date_order, data::ParseDateOrder,
                     "dmy, mdy or ymd, where the dates leave it open"),
       "ORDER");
  flag(app.add_option("--test", files.test, "Rows to measure on after each epoch"), "DATA");
  flag(app.add_option("--test-labels", files.test_labels_file, "Their classes, in another file")
           ->needs("--test"),
       "FILE");
  AddReadingFlags(app, files.reading, "Data");
  app.add_option("--out", files.out, "The folder for the model and its results (run)")
      ->type_name("FOLDER");
  app.add_flag("--resume", files.resume, "Go on from the checkpoint in that folder");
}

void AddTrainingOptionFlags(CLI::App& app, workflows::TrainingOptions& options) {
  const auto flag = [](CLI::Option* option, const char* value = nullptr) {
    if (value != nullptr) option->type_name(value);
    return option->group("Training (defaults that are not shown depend on the data)");
  };
  const auto count = [&flag](CLI::Option* option, const char* value = "N") {
    flag(option, value)->check(WholeNumber());
  };
  flag(AddChoiceFlag(app, "--model", options.model, workflows::ParseModel, "mlp, cnn or ensemble"),
       "NAME");
  count(app.add_option("--members", options.members, "How many networks an ensemble has"));
  count(AddListFlag(app, "--hidden", options.hidden, "The widths of the hidden layers (mlp: 300)")
            ->each([&options](const std::string&) { options.hidden_is_given = true; }),
        "N,N");
  flag(AddChoiceFlag(app, "--activation", options.activation, nn::ParseActivation,
                     "relu, leaky-relu, sigmoid, tanh, gelu or silu (relu)"),
       "NAME");
  flag(app.add_option("--dropout", options.dropout, "The share of hidden units to drop"), "P");
  flag(AddChoiceFlag(app, "--optimizer", options.optimizer, train::ParseOptimizer,
                     "sgd, momentum or adamw (adamw)"),
       "NAME");
  flag(app.add_option("--lr", options.learning_rate, "The learning rate at the start"), "X");
  flag(app.add_option("--weight-decay", options.weight_decay, "Pulls weights towards 0"), "X");
  flag(AddChoiceFlag(app, "--schedule", options.schedule, train::ParseSchedule,
                     "constant, step or cosine (mlp: cosine)")
           ->each([&options](const std::string&) { options.schedule_is_given = true; }),
       "NAME");
  flag(app.add_option("--warm-up", options.warm_up, "The first steps, in which the rate rises"),
       "SHARE");
  count(app.add_option("--epochs", options.epochs, "Passes over the training rows"));
  count(app.add_option("--batch-size", options.batch_size, "Rows in a step"));
  flag(app.add_flag("--balance", options.balance, "Give each class the same weight"));
  count(app.add_option("--patience", options.patience,
                       "Stop after N epochs with no lower validation loss; 0 for never"));
  flag(app.add_flag_callback(
      "--calibrate", [&options] { options.calibrate = true; },
      "Fit a temperature, so that confidence matches accuracy"));
  flag(app.add_flag_callback(
           "--no-calibrate", [&options] { options.calibrate = false; }, "Fit none"))
      ->excludes("--calibrate");
  flag(app.add_option("--holdout", options.holdout, "Rows kept for choosing a threshold (0.1)"),
       "SHARE");
  count(app.add_option("--seed", options.seed, "Decides the split and all else random (1)"));
}

void AddPictureFlags(CLI::App& app, workflows::TrainingOptions& options) {
  const auto flag = [](CLI::Option* option) { return option->group("Pictures"); };
  flag(AddChoiceFlag(app, "--size", options.size, workflows::ParsePictureSize,
                     "What files are scaled to (as they are, up to 64)"))
      ->type_name("N|HxW");
  flag(AddChoiceFlag(app, "--blocks", options.blocks, nn::ParseBlocks,
                     "A cnn's channels, p for pooling, r for residual: 32p,64p,r"))
      ->type_name("LIST");
  flag(app.add_option("--shift", options.shift, "Move pictures by up to N pixels in training"))
      ->type_name("N")
      ->check(WholeNumber());
  flag(app.add_flag_callback("--flip", [&options] { options.flip = true; }, "Mirror half of them"));
  flag(app.add_flag_callback(
           "--no-flip", [&options] { options.flip = false; }, "Mirror none"))
      ->excludes("--flip");
  flag(app.add_flag("--augment", options.augment,
                    "Turn, stretch and warp them, as suits handwriting"));
}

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
  AddTrainingFileFlags(app, arguments->files);
  AddTrainingOptionFlags(app, arguments->options);
  AddPictureFlags(app, arguments->options);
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
