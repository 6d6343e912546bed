#include "neural/report/audit.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "command.h"
#include "core/os/atomic_file.h"
#include "decision_flags.h"
#include "flags.h"
#include "neural/core/error.h"
#include "neural/workflows/apply.h"
#include "neural/workflows/audit.h"
#include "workflows/output/output_guard.h"

namespace neural::cli {

Runner DefineAudit(CLI::App& app) {
  struct Arguments {
    std::string policy;
    workflows::AuditJob job;
    std::optional<std::string> report;
    std::optional<std::string> title;
    bool json = false;
    bool overwrite = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  workflows::AuditJob& job = arguments->job;

  app.description("Watch a shipped policy, and raise an alarm when its promise no longer holds");
  app.add_option("POLICY", arguments->policy, "A policy file, or a model that holds one")
      ->type_name("FILE")
      ->required();
  app.add_option("LOG", job.paths,
                 "What apply or predict wrote, or predictions: files, or a folder")
      ->type_name("FILE");
  app.add_option("--report", arguments->report, "Write a page with charts and the wrong rows")
      ->type_name("FILE.html");
  app.add_option("--title", arguments->title, "Of that page")->type_name("TEXT")->needs("--report");
  app.add_flag("--json", arguments->json, "Print one JSON document");
  AddOverwriteFlag(app, arguments->overwrite);
  AddFlags(app, job);
  app.footer(
      "Exits with 1 on an alarm, and with 3 if too many marked rows await labels to tell.\n\n"
      "Examples:\n"
      "  neural audit policy.json log/ --labels checked.csv --id id --report audit.html\n"
      "  neural audit policy.json --detect 0.97 --within 50000");

  return [arguments](Context& context) {
    const auto& [policy, audit_job, page, title, json, overwrite] = *arguments;
    if (audit_job.paths.empty() && !audit_job.options.detect) {
      throw Error("LOG is required.", "Give the log, or plan the checks with --detect.", "detect");
    }
    std::vector<std::string> inputs = audit_job.paths;
    inputs.insert(inputs.end(), {policy, audit_job.input.labels_file.value_or(""),
                                 audit_job.defer_to.value_or("")});
    workflows::OutputGuard(inputs, overwrite).Check(page, workflows::kAuditReport);
    const metrics::Audit audit = workflows::AuditLog(
        workflows::LoadPolicyOrModel(policy), audit_job, context.pool, context.console.progress());
    if (page) WriteFileAtomically(*page, report::ToHtml(audit, title.value_or(policy)));
    context.console.Print(json ? report::ToJson(audit) : report::ToText(audit));
    if (audit.verdict() == metrics::AuditVerdict::kCannotTell) return ExitStatus::kCannotTell;
    return audit.alarm() ? ExitStatus::kNotMet : ExitStatus::kDone;
  };
}

}  // namespace neural::cli
