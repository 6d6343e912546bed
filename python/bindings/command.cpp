// The `neural` command that pip installs: the native one's code, with Python's readers at hand.

#include "program.h"
#include "support.h"

namespace neural::python {
namespace {

// Without the traceback of an exception that comes from Python.
std::string DescribeFailure(const std::exception& failure) {
  const auto* raised = dynamic_cast<const nb::python_error*>(&failure);
  if (raised == nullptr) return failure.what();
  const nb::gil_scoped_acquire acquired;
  return raised->matches(PyExc_MemoryError) ? "Out of memory." : nb::str(raised->value()).c_str();
}

int RunCommand(const std::vector<nb::bytes>& arguments) {
  std::vector<const char*> argv = {"neural"};
  for (const nb::bytes& argument : arguments) argv.push_back(argument.c_str());
  return RunWithoutGil(
      [&] { return cli::RunProgram(static_cast<int>(argv.size()), argv.data(), DescribeFailure); });
}

}  // namespace

void BindCommand(nb::module_& module) { module.def("run_command", RunCommand); }

}  // namespace neural::python
