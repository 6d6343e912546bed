#include "core/keep_inputs.h"
#include "core/option_names.h"
#include "core/os/atomic_file.h"
#include "neural/core/error.h"
#include "support.h"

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

void WriteFile(const std::filesystem::path& path, const nb::bytes& content) {
  const std::string_view bytes(content.c_str(), content.size());
  RunWithoutGil([&] { WriteFileAtomically(path, bytes); });
}

// A page or a plot replaces only one of its own kind.
auto WriterOf(const OutputKind& kind) {
  return [&kind](const std::filesystem::path& path, const std::string& text) {
    RefuseToReplace(path, {}, kind);
    WriteFileAtomically(path, text);
  };
}

}  // namespace
}  // namespace neural::python

NB_MODULE(_core, module) {
  namespace python = neural::python;
  // Objects that other libraries keep alive at exit are no leak of the user's concern.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(python::RaiseValueError);
  module.attr("VERSION") = NEURAL_VERSION;
  module.def("write_file", python::WriteFile);
  module.def("write_page", python::WriterOf(neural::kReportFile));
  module.def("write_plot", python::WriterOf(neural::kPlotFile));
  module.def("respell_options", python::Respelled);
  python::BindCommand(module);
  python::BindEvaluation(module);
  python::BindTables(module);
  python::BindRows(module);
  python::BindEvaluator(module);
  python::BindScores(module);
  python::BindComparison(module);
  python::BindPolicy(module);
  python::BindClassifier(module);
  python::BindTraining(module);
}
