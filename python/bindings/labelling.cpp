// Choosing the rows to label, and certifying from their answers.
#include "neural/workflows/labelling.h"

#include "rows.h"

namespace neural::python {
namespace {

using workflows::Labelling;

void StartLabelling(Labelling* self, Rows& rows, const Given& given, const Words& paths,
                    size_t threads) {
  Words notes;
  const Progress progress = InterruptibleProgress(notes);
  ThreadPool pool = PoolFor(rows.values, threads);
  auto job = options::With<workflows::LabellingJob>(given);
  job.paths = paths;
  job.input = rows.options;
  job.read = rows.Reader(pool, progress);
  new (self) Labelling(job, pool, progress);
}

void AddLabels(Labelling& self, const Words& ids, const Words& labels,
               const std::string& labeller) {
  std::vector<workflows::LabelAnswer> answers;
  answers.reserve(ids.size());
  for (size_t i = 0; i < ids.size(); ++i) answers.push_back({ids[i], labels.at(i), labeller});
  self.Add(answers);
}

auto StatusOfLabelling(Labelling& self) {
  const workflows::LabellingStatus status = self.Status();
  return std::tuple(ToJson(status), ToText(status), status.policy);
}

}  // namespace

void BindLabelling(nb::module_& module) {
  // All but the start keep the GIL, which keeps threads out of each other's way.
  nb::class_<Labelling>(module, "Labelling")
      .def("__init__", StartLabelling, WithoutGil())
      .def("id_column", &Labelling::id_column)
      .def("next", [](Labelling& self, size_t count) { return self.Next(count); })
      .def("add", AddLabels)
      .def("status", StatusOfLabelling)
      .def("save", &Labelling::Save)
      .def("load", &Labelling::Load);
  module.attr("SKIPPED_LABEL") = std::string(kSkippedLabel);
  module.attr("OTHER_LABEL") = std::string(kOtherLabel);
}

}  // namespace neural::python
