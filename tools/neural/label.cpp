#include <fmt/format.h>

#include <memory>

#include "command.h"
#include "core/os/process.h"
#include "flags.h"
#include "neural/workflows/labelling.h"
#include "serve/server.h"

namespace neural::cli {
namespace {

struct LabelArguments {
  workflows::LabellingJob job;
  workflows::LabellingStep step;
  serve::Address address;
  bool json = false;
};

void ServeUntilStopped(workflows::Labelling& labelling, const LabelArguments& arguments,
                       Console& console) {
  serve::Server server(labelling, arguments.address);
  NoteStopSignals();
  console.Print(fmt::format("Label at: {}\n", server.labellers_url()));
  if (arguments.job.precision) {
    console.Print(fmt::format("Progress, for the owner alone: {}\n", server.owners_url()));
  }
  console.Note("Each answer is saved at once. Ctrl-C stops the page.");
  server.Run(StopWasAsked);
}

ExitStatus RunLabel(const LabelArguments& arguments, Context& context) {
  const auto& [job, step, address, json] = arguments;
  Console& console = context.console;
  CheckOutputs(job, step);
  workflows::Labelling labelling(job, context.pool, console.progress());
  const bool has_a_page = !job.show.empty() || job.data || !(step.save || step.save_to);
  if (has_a_page && step.add.empty() && !step.next && !step.status && !json) {
    ServeUntilStopped(labelling, arguments, console);
  }
  const workflows::LabellingStatus status =
      TakeStep(labelling, job, step, context.pool, console.progress());
  console.Print(json ? ToJson(status) : ToText(status));
  return (step.save || step.save_to) && !status.met() ? ExitStatus::kNotMet : ExitStatus::kDone;
}

}  // namespace

Runner DefineLabel(CLI::App& app) {
  const auto arguments = std::make_shared<LabelArguments>();
  app.description("Choose the rows to label, label them blind, and stop whenever you like");
  AddPaths(app, "POOL", arguments->job.paths, "Predictions with no labels, or a log of apply");
  app.add_option("--port", arguments->address.port, "Of the page; by default any that is free")
      ->type_name("N")
      ->check(CLI::Range(0, 65535).description(""));
  app.add_option("--host", arguments->address.host,
                 "Where to listen; by default this machine alone")
      ->type_name("ADDRESS");
  app.add_flag("--json", arguments->json, "Print one JSON document, and serve no page");
  AddFlags(app, arguments->job, arguments->step);
  app.get_option("--answers")->required();
  app.footer(
      "With --save, exits with 1 while nothing is certified.\n\nExamples:\n"
      "  neural label pool.csv --precision 0.95 --id ticket --show text --answers answers.csv\n"
      "  neural label pool.csv --precision 0.95 --id ticket --answers answers.csv --status \\\n"
      "    --save policy.json\n"
      "  neural label log/ --marked --id ticket --data tickets.csv --answers checked.csv");
  return [arguments](Context& context) { return RunLabel(*arguments, context); };
}

}  // namespace neural::cli
