// The options that src/options declares, for python/neural/_options.py to make keywords of.
#include "neural/workflows/apply.h"
#include "neural/workflows/audit.h"
#include "neural/workflows/choose_threshold.h"
#include "neural/workflows/compare.h"
#include "neural/workflows/evaluate.h"
#include "neural/workflows/export.h"
#include "neural/workflows/labelling.h"
#include "neural/workflows/predict.h"
#include "neural/workflows/train.h"
#include "support.h"
#include "workflows/input_options.h"

namespace neural::python {
namespace {

// A flag, its keyword, its kind, whether it is one value, a list or repeated, and its help.
using Declaration =
    std::tuple<std::string, std::string, options::Kind, options::Count, std::string>;

template <typename Job>
void AddDeclarations(std::vector<Declaration>& declarations) {
  Job job;
  options::OptionList list;
  options::Declare(list, job);
  for (const options::Option& option : list.all()) {
    if (option.keyword.empty()) continue;
    declarations.emplace_back(option.name, option.keyword, option.kind, option.count, option.help);
  }
}

// Of two declarations of one keyword, the later counts.
template <typename... Jobs>
std::vector<Declaration> DeclarationsOf() {
  std::vector<Declaration> declarations;
  (AddDeclarations<Jobs>(declarations), ...);
  return declarations;
}

// Python makes its Rows before the job, so it reads them as `eval` would, and keeps columns as
// `apply` would.
io::InputOptions InputOptionsWith(const Given& given) {
  const auto job = options::With<workflows::EvaluationJob>(given);
  io::InputOptions input = workflows::InputFor(job.evaluation, job.input);
  if (const auto keep = given.find("keep"); keep != given.end()) input.keep = keep->second;
  return input;
}

}  // namespace

metrics::EvaluationOptions EvaluationOptionsWith(const Given& given, bool by_class) {
  metrics::EvaluationOptions evaluation = options::With<workflows::EvaluationJob>(given).evaluation;
  evaluation.by_class = by_class && !evaluation.bounded;
  return evaluation;
}

void BindOptions(nb::module_& module) {
  nb::enum_<options::Kind>(module, "OptionKind")
      .value("SWITCH", options::Kind::kSwitch)
      .value("TEXT", options::Kind::kText)
      .value("PATH", options::Kind::kPath)
      .value("NUMBER", options::Kind::kNumber)
      .value("WHOLE_NUMBER", options::Kind::kWholeNumber);
  nb::enum_<options::Count>(module, "OptionCount")
      .value("ONE", options::Count::kOne)
      .value("LIST", options::Count::kList)
      .value("REPEATED", options::Count::kRepeated);
  module.attr("OPTIONS") = std::map<std::string, std::vector<Declaration>>{
      {"eval", DeclarationsOf<workflows::EvaluationJob>()},
      {"compare", DeclarationsOf<workflows::EvaluationJob, workflows::ComparisonJob>()},
      {"target", DeclarationsOf<metrics::ThresholdTarget>()},
      {"threshold", DeclarationsOf<workflows::EvaluationJob, workflows::ThresholdJob>()},
      {"label", DeclarationsOf<workflows::LabellingJob>()},
      {"apply", DeclarationsOf<workflows::ApplyJob>()},
      {"predict", DeclarationsOf<workflows::DataFiles>()},
      {"audit", DeclarationsOf<workflows::AuditJob>()},
      {"export", DeclarationsOf<workflows::ExportJob>()},
      {"train", DeclarationsOf<workflows::TrainingFiles, workflows::TrainingOptions>()}};
  const nb::class_<io::InputOptions> input(module, "InputOptions");
  module.def("input_options", InputOptionsWith);
}

}  // namespace neural::python
