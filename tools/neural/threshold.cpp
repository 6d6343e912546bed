#include "neural/report/threshold.h"

#include <algorithm>
#include <array>
#include <memory>

#include "command.h"
#include "input_flags.h"
#include "neural/workflows/choose_threshold.h"

namespace neural::cli {
namespace {

void AddGoalFlags(CLI::App& app, metrics::ThresholdTarget& target) {
  const auto add_share = [&](const char* flag, metrics::Goal goal, const char* description) {
    const auto set = [&target, goal](double value) {
      target.goal = goal;
      target.value = value;
    };
    return app.add_option_function<double>(flag, set, description);
  };
  CLI::Option* precision =
      add_share("--precision", metrics::Goal::kPrecision, "Accept all that this precision allows")
          ->type_name("P");
  CLI::Option* recall =
      add_share("--recall", metrics::Goal::kRecall, "Accept no more than this recall needs")
          ->type_name("R");
  CLI::Option* best_f1 = app.add_flag_callback(
      "--best-f1", [&target] { target.goal = metrics::Goal::kBestF1; },
      "The highest F1 on these rows");
  const auto set_costs = [&target](const std::vector<double>& costs) {
    if (costs.size() != 2) throw CLI::ValidationError("--cost", "give two costs, such as 10,1");
    target.goal = metrics::Goal::kCost;
    target.false_positive_cost = costs[0];
    target.false_negative_cost = costs[1];
  };
  CLI::Option* cost = app.add_option_function<std::vector<double>>(
                             "--cost", set_costs, "The least cost on these rows, at these prices")
                          ->delimiter(',')
                          ->allow_extra_args(false)
                          ->type_name("FP,FN");

  // Not one of CLI11's option groups, which its help lists after all else.
  const std::array goals = {precision, recall, best_f1, cost};
  for (CLI::Option* goal : goals) goal->group("Target (give exactly one)");
  app.callback([goals] {
    if (std::ranges::count_if(goals, [](const CLI::Option* goal) { return goal->count() > 0; }) !=
        1) {
      throw CLI::ValidationError(
          "Give exactly one of --precision, --recall, --best-f1 and --cost.");
    }
  });

  CLI::Option* empirical =
      app.add_flag("--empirical", target.empirical, "Read it off the curve, with no guarantee");
  app.add_option("--level", target.level, "The confidence of the guarantee; default 0.95")
      ->type_name("L")
      ->excludes(empirical, best_f1, cost);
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
  app.add_option("--save-to", job.save_to, "Store the threshold and its promise in this model")
      ->type_name("MODEL");
  app.add_flag("--json", arguments->json, "Print one JSON document");
  AddInputFlags(app, job.input, job.evaluation);
  app.footer(
      "Exits with 1 when the target cannot be met.\n\nExample:\n"
      "  neural threshold run/holdout.csv --precision 0.99 --save-to run/model.safetensors");

  return [arguments](Context& context) {
    const metrics::ThresholdChoice choice =
        workflows::ChooseThreshold(arguments->job, context.pool, context.console.progress());
    context.console.Print(arguments->json ? report::ToJson(choice) : report::ToText(choice));
    return choice.met() ? ExitStatus::kDone : ExitStatus::kNotMet;
  };
}

}  // namespace neural::cli
