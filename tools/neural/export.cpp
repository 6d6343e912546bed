#include "neural/workflows/export.h"

#include <memory>

#include "command.h"
#include "decision_flags.h"
#include "flags.h"

namespace neural::cli {

Runner DefineExport(CLI::App& app) {
  struct Arguments {
    workflows::ExportJob job;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  workflows::ExportJob& job = arguments->job;

  app.description("Write a model as ONNX, or a policy as SQL");
  app.footer(
      "Examples:\n  neural export run/model.safetensors --onnx model.onnx\n"
      "  neural export policy.json --sql postgres --table scored");
  app.add_option("MODEL", job.model, "A model.safetensors; for SQL, a policy too")
      ->type_name("")
      ->required();
  AddFlags(app, job);
  app.add_flag("--json", arguments->json, "Print one JSON document");

  return [arguments](Context& context) {
    const workflows::ExportResult result = workflows::Export(arguments->job);
    if (arguments->json) {
      context.console.Print(ToJson(result));
    } else if (arguments->job.sql) {
      PrintLines(ToText(result), context.console);
    } else {
      context.console.Note(ToText(result));
    }
    return ExitStatus::kDone;
  };
}

}  // namespace neural::cli
