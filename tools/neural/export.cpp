#include <memory>

#include "command.h"
#include "core/atomic_file.h"
#include "core/keep_inputs.h"
#include "neural/formats/model_file.h"
#include "neural/formats/onnx.h"

namespace neural::cli {
namespace {

struct ExportArguments {
  std::string model;
  std::string onnx;
};

ExitStatus RunExport(const ExportArguments& arguments, Console& console) {
  const nn::Classifier classifier = formats::LoadModel(arguments.model);
  RefuseToReplace(arguments.onnx, {arguments.model});
  WriteFileAtomically(arguments.onnx, formats::ToOnnx(classifier));
  console.Note("Wrote " + arguments.onnx +
               (classifier.decision() ? ", with the model's threshold."
                                      : ". The model has no threshold, so it accepts every row."));
  return ExitStatus::kDone;
}

}  // namespace

Runner DefineExport(CLI::App& app) {
  app.description("Write a model as ONNX, with its scaling and its threshold");
  app.footer("Example:\n  neural export run/model.safetensors --onnx model.onnx");
  const auto arguments = std::make_shared<ExportArguments>();
  app.add_option("MODEL", arguments->model, "A model.safetensors")->type_name("")->required();
  app.add_option("--onnx", arguments->onnx, "The file to write")->type_name("FILE")->required();
  return [arguments](Context& context) { return RunExport(*arguments, context.console); };
}

}  // namespace neural::cli
