#include "neural/report/threshold.h"

#include <memory>

#include "command.h"
#include "input_flags.h"
#include "neural/metrics/goals.h"
#include "neural/workflows/choose_threshold.h"

namespace neural::cli {
namespace {

void AddGoalFlags(CLI::App& app, metrics::ThresholdTarget& target) {
  const auto flags = std::make_shared<metrics::Goals>();
  // Not one of CLI11's option groups, which its help lists after all else.
  const auto describe = [](CLI::Option* flag, const char* value) {
    return flag->type_name(value)->group(
        "Target (one, or for a triage --precision with --npv or --recall)");
  };
  describe(app.add_option("--precision", flags->precision, "Accept all that this precision allows"),
           "P");
  describe(app.add_option("--recall", flags->recall, "Accept no more than this recall needs"), "R");
  describe(
      app.add_option("--npv", flags->npv, "Reject low scores, with this share of them negative"),
      "Q");
  CLI::Option* coverage = describe(
      app.add_option("--coverage", flags->coverage, "Accept this share of the rows; no guarantee"),
      "C");
  CLI::Option* best_f1 =
      describe(app.add_flag("--best-f1", flags->best_f1, "The highest F1 on these rows"), "");
  CLI::Option* cost = describe(
      AddListFlag(app, "--cost", flags->costs, "The least cost on these rows, at these prices"),
      "FP,FN");
  app.callback([flags, &target] { target = WithGoals(*flags, target); });

  CLI::Option* empirical =
      app.add_flag("--empirical", target.empirical, "Read it off the curve, with no guarantee");
  app.add_option("--level", target.level, "The confidence of the guarantee; default 0.95")
      ->type_name("L")
      ->excludes(empirical, best_f1, cost, coverage);
}

void AddPromiseFlags(CLI::App& app, metrics::CertifyOptions& options) {
  const auto describe = [](CLI::Option* flag, const char* value = "") {
    return flag->type_name(value)->group("Promise");
  };
  describe(app.add_flag("--per-class", options.per_class, "A threshold for each predicted class"));
  describe(app.add_option("--by", options.by, "A threshold for each value of this column"),
           "COLUMN");
  describe(app.add_flag("--each", options.each, "Let each of those promises stand alone"));
  CLI::Option* group = describe(
      app.add_option("--group", options.group, "Rows that share this value are not independent"),
      "COLUMN");
  describe(app.add_option("--group-cap", options.group_cap,
                          "The most rows that a group counts as; default 1"),
           "M")
      ->needs(group);
  describe(app.add_flag("--calibrate", options.calibrate,
                        "Fit a temperature and biases on a quarter of the rows first"));
  describe(app.add_option("--seed", options.seed,
                          "Picks the rows of --group and --calibrate; default 0"),
           "N");
}

}  // namespace

Runner DefineThreshold(CLI::App& app) {
  struct Arguments {
    workflows::ThresholdJob job;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  workflows::ThresholdJob& job = arguments->job;

  app.description("Choose the confidence threshold that meets a target, with a guarantee");
  app.add_option("PREDICTIONS", job.paths, "Predictions on held-out rows, or - for standard input")
      ->type_name("FILE")
      ->required();
  AddGoalFlags(app, job.target);
  AddPromiseFlags(app, job.certify);
  app.add_option("--save", job.save, "Write the policy, for neural apply")
      ->type_name("POLICY.json");
  app.add_option("--save-to", job.save_to, "Store the policy in this model, for neural predict")
      ->type_name("MODEL");
  CLI::Option* page = app.add_option("--report", job.report, "Write a page about this decision")
                          ->type_name("FILE.html");
  app.add_option("--title", job.title, "Of that page")->type_name("TEXT")->needs(page);
  app.add_flag("--json", arguments->json, "Print one JSON document");
  AddInputFlags(app, job.input, job.evaluation);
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
