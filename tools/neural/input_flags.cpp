#include "input_flags.h"

namespace neural::cli {
namespace {

CLI::Option* InInputGroup(CLI::Option* flag, const char* value = nullptr) {
  if (value != nullptr) flag->type_name(value);
  return flag->group("Input");
}

}  // namespace

void AddScoreFlags(CLI::App& app, io::InputOptions& input) {
  InInputGroup(AddListFlag(app, "--scores", input.scores, "The score columns"), "A,B");
  InInputGroup(app.add_option("--prediction", input.prediction, "The predicted class"), "COLUMN");
  InInputGroup(AddListFlag(app, "--classes", input.classes, "The classes, in score order"), "A,B");
  CLI::Option* logits = InInputGroup(app.add_flag_callback(
      "--logits", [&input] { input.score_kind = ScoreKind::kLogit; },
      "Scores are logits; thresholds stay probabilities"));
  InInputGroup(app.add_flag_callback(
                   "--raw", [&input] { input.score_kind = ScoreKind::kRaw; },
                   "Scores are any numbers that rank rows"))
      ->excludes(logits);
}

void AddInputFlags(CLI::App& app, io::InputOptions& input, metrics::EvaluationOptions& evaluation) {
  InInputGroup(app.add_option("--label", input.label, "The column of the truth"), "COLUMN");
  InInputGroup(app.add_option("--labels", input.labels_file, "The truth, in another file"), "FILE");
  AddScoreFlags(app, input);
  InInputGroup(app.add_option("--weight", input.weight, "Each row's weight"), "COLUMN");
  InInputGroup(
      app.add_option("--positive", evaluation.positive, "Measure this class against the rest"),
      "CLASS");
  InInputGroup(app.add_option_function<std::string>(
                   "--view",
                   [&evaluation](const std::string& name) {
                     evaluation.view =
                         name == "top1" ? metrics::View::kTop1 : metrics::View::kClass;
                   },
                   "top1: is a confident answer right? class: one class against the rest"),
               "VIEW")
      ->check(CLI::IsMember({"top1", "class"}));
  InInputGroup(
      app.add_flag("--open-set", input.open_set, "A label with no score is a wrong answer"));
  InInputGroup(app.add_flag("--multilabel", input.multilabel, "A row may have any number of tags"));
  AddReadingFlags(app, input, "Input");
}

void AddSliceFlag(CLI::App& app, io::InputOptions& input, const std::string& description) {
  const auto take = [&input](const std::vector<std::string>& columns) {
    input.by = columns.front();
    input.more_by.assign(columns.begin() + 1, columns.end());
  };
  app.add_option_function<std::vector<std::string>>("--by", take, description)
      ->type_name("COLUMN")
      ->allow_extra_args(false);
}

}  // namespace neural::cli
