#include <map>

#include "core/option_names.h"
#include "core/os/atomic_file.h"
#include "neural/core/error.h"
#include "neural/formats/model_file.h"
#include "support.h"
#include "workflows/output/output_guard.h"

namespace neural::python {
namespace {

void RaiseValueError(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    const auto bytes = [](std::string_view text) { return nb::bytes(text.data(), text.size()); };
    const nb::object raised =
        nb::module_::import_("neural._messages")
            .attr("error_from_engine")(bytes(error.cause()), bytes(error.remedy()),
                                       bytes(error.option()));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }
}

std::string Respelled(const std::string& message, const nb::callable& spell) {
  return RespellOptions(message, [&](std::string_view name) {
    return nb::cast<std::string>(spell(std::string(name)));
  });
}

void WriteOutput(const std::filesystem::path& path, const nb::bytes& content,
                 const std::string& kind, bool overwrite) {
  static const std::map<std::string, const workflows::OutputKind*> kKinds = {
      {"evaluation_report", &workflows::kEvaluationReport},
      {"comparison_report", &workflows::kComparisonReport},
      {"decision_report", &workflows::kDecisionReport},
      {"audit_report", &workflows::kAuditReport},
      {"plot", &workflows::kPlotOutput},
      {"policy", &workflows::kPolicyOutput},
      {"onnx", &workflows::kOnnxOutput},
      {"model", &workflows::kModelOutput}};
  const std::string_view bytes(content.c_str(), content.size());
  RunWithoutGil([&] {
    const bool holds_policy =
        kind == "model" && formats::DeserializeModel(bytes).policy() != nullptr;
    workflows::OutputGuard({}, overwrite)
        .Check(path.string(), holds_policy ? workflows::kModelWithPolicyOutput : *kKinds.at(kind));
    WriteFileAtomically(path, bytes);
  });
}

}  // namespace
}  // namespace neural::python

NB_MODULE(_core, module) {
  namespace python = neural::python;
  // Objects that other libraries keep alive at exit are no leak of the user's concern.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(python::RaiseValueError);
  module.attr("VERSION") = NEURAL_VERSION;
  module.def("write_output", python::WriteOutput);
  module.def("respell_options", python::Respelled);
  python::BindOptions(module);
  python::BindCommand(module);
  python::BindEmbedder(module);
  python::BindEvaluation(module);
  python::BindTables(module);
  python::BindRows(module);
  python::BindEvaluator(module);
  python::BindScores(module);
  python::BindComparison(module);
  python::BindPolicy(module);
  python::BindCertifying(module);
  python::BindHoldout(module);
  python::BindLabelling(module);
  python::BindClassifier(module);
  python::BindTraining(module);
}
