#include "neural/report/audit.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "command.h"
#include "core/keep_inputs.h"
#include "core/os/atomic_file.h"
#include "input_flags.h"
#include "neural/workflows/apply.h"
#include "neural/workflows/audit.h"

namespace neural::cli {

Runner DefineAudit(CLI::App& app) {
  struct Arguments {
    std::string policy;
    workflows::AuditJob job;
    std::optional<std::string> report;
    std::optional<std::string> title;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  workflows::AuditJob& job = arguments->job;

  app.description("Watch a shipped policy, and raise an alarm when its promise no longer holds");
  app.add_option("POLICY", arguments->policy, "A policy file, or a model that holds one")
      ->type_name("FILE")
      ->required();
  app.add_option("LOG", job.paths,
                 "What apply or predict wrote, or predictions: files, oldest first, or a folder")
      ->type_name("FILE");
  app.add_option("--batch", job.batch, "Each run of equal values is a batch; default: each file")
      ->type_name("COLUMN");
  app.add_flag("--in-order", job.in_order, "The rows are in the order of time: each is a batch");
  app.add_option("--by", job.input.by, "The slices' column, if it has another name by now")
      ->type_name("COLUMN");
  app.add_option("--level", job.options.level, "False alarms have a chance of 1 - L; default 0.95")
      ->type_name("L");
  app.add_option("--detect", job.options.detect,
                 "Plan the checks that notice a fall to this precision")
      ->type_name("P");
  app.add_option("--within", job.options.within, "Plan to notice it within so many logged rows")
      ->type_name("ROWS");
  app.add_option("--report", arguments->report, "Write a page with charts and the wrong rows")
      ->type_name("FILE.html");
  app.add_option("--title", arguments->title, "Of that page")->type_name("TEXT")->needs("--report");
  app.add_flag("--json", arguments->json, "Print one JSON document");
  metrics::EvaluationOptions view;
  AddInputFlags(app, job.input, view);
  // The policy has settled these.
  for (const char* flag : {"--view", "--positive", "--multilabel"})
    app.remove_option(app.get_option(flag));
  app.callback([&job] {
    if (job.paths.empty() && !job.options.detect) throw CLI::RequiredError("LOG");
  });
  app.footer(
      "Exits with 1 on an alarm. Check only rows picked at random, as by apply --audit.\n\n"
      "Examples:\n"
      "  neural audit policy.json log/ --labels checked.csv --id id --report audit.html\n"
      "  neural audit policy.json --detect 0.97 --within 50000");

  return [arguments](Context& context) {
    const auto& [policy, audit_job, page, title, json] = *arguments;
    if (page) {
      std::vector<std::string> inputs = audit_job.paths;
      inputs.push_back(policy);
      if (audit_job.input.labels_file) inputs.push_back(*audit_job.input.labels_file);
      RefuseToReplace(*page, inputs, kReportFile);
    }
    const metrics::Audit audit = workflows::AuditLog(
        workflows::LoadPolicyOrModel(policy), audit_job, context.pool, context.console.progress());
    if (page) WriteFileAtomically(*page, report::ToHtml(audit, title.value_or(policy)));
    context.console.Print(json ? report::ToJson(audit) : report::ToText(audit));
    return audit.alarm() ? ExitStatus::kNotMet : ExitStatus::kDone;
  };
}

}  // namespace neural::cli
