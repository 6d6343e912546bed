#include "neural/workflows/export.h"

#include <memory>

#include "command.h"
#include "flags.h"

namespace neural::cli {

Runner DefineExport(CLI::App& app) {
  struct Arguments {
    workflows::ExportJob job;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  workflows::ExportJob& job = arguments->job;

  app.description("Write a model as ONNX, with its scaling and its threshold");
  app.footer("Example:\n  neural export run/model.safetensors --onnx model.onnx");
  app.add_option("MODEL", job.model, "A model.safetensors")->type_name("")->required();
  AddFlags(app, job);
  app.get_option("--onnx")->required();
  app.add_flag("--json", arguments->json, "Print one JSON document");

  return [arguments](Context& context) {
    const workflows::ExportResult result = workflows::Export(arguments->job);
    arguments->json ? context.console.Print(ToJson(result)) : context.console.Note(ToText(result));
    return ExitStatus::kDone;
  };
}

}  // namespace neural::cli
