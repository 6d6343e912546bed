#include "neural/workflows/apply.h"

#include <memory>

#include "command.h"
#include "decision_flags.h"
#include "flags.h"

namespace neural::cli {

Runner DefineApply(CLI::App& app) {
  struct Arguments {
    std::string policy;
    workflows::ApplyJob job;
    DecisionOutput output;
  };
  const auto arguments = std::make_shared<Arguments>();
  workflows::ApplyJob& job = arguments->job;

  app.description("Accept, reject or send to review any model's predictions, by a policy");
  app.footer(
      "Example:\n  neural apply policy.json new.csv --id ticket --shortlist 3 --out decided.csv");
  app.add_option("POLICY", arguments->policy, "From neural threshold --save, or a model")
      ->type_name("FILE")
      ->required();
  AddPaths(app, "PREDICTIONS", job.paths, "They need no labels; - is standard input");
  AddDecisionFlags(app, arguments->output);
  AddFlags(app, job);

  return [arguments](Context& context) {
    const policy::Policy policy = workflows::LoadPolicyOrModel(arguments->policy);
    std::vector<std::string> inputs = arguments->job.paths;
    inputs.push_back(arguments->policy);
    workflows::DecisionCounts counts;
    Console& console = context.console;
    WriteDecisions(arguments->output, inputs, console,
                   [&](const WriteText& write, const Progress& progress) {
                     counts = Apply(policy, arguments->job, write, context.pool, progress);
                   });
    arguments->output.json ? console.Print(ToJson(counts)) : console.Note(ToText(counts));
    return Conclude(counts, console);
  };
}

}  // namespace neural::cli
