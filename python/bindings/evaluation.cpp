// Results. Their figures cross as the command's own JSON, so both have the same names.

#include "neural/report/evaluation.h"

#include "neural/report/html.h"
#include "neural/report/svg.h"
#include "support.h"

namespace neural::python {
namespace {

using metrics::Evaluation;

std::string JsonAtThreshold(const Evaluation& evaluation, double threshold) {
  return report::ToJson(Evaluation{.weighted_rows = evaluation.weighted_rows,
                                   .thresholds = {evaluation.At(threshold)}});
}

auto CurveArrays(const Evaluation& evaluation, std::optional<size_t> class_index) {
  metrics::Curve curve = RunWithoutGil(
      [&] { return class_index ? evaluation.ClassCurve(*class_index) : evaluation.ViewCurve(); });
  return ToArrays(std::move(curve));
}

}  // namespace

void BindEvaluation(nb::module_& module) {
  const auto to_json = [](const Evaluation& self) { return report::ToJson(self); };
  const auto to_text = [](const Evaluation& self) { return report::ToText(self); };
  const auto to_html = [](const Evaluation& self, const std::string& title) {
    return report::ToHtml(self, {.title = title});
  };
  nb::class_<Evaluation>(module, "Evaluation")
      .def("to_json", to_json, WithoutGil())
      .def("to_text", to_text, WithoutGil())
      .def("to_html", to_html, WithoutGil())
      .def("to_svg", report::ToSvg, WithoutGil())
      .def("json_at", JsonAtThreshold, WithoutGil())
      .def("curve", CurveArrays, nb::arg("class_index").none());
}

}  // namespace neural::python
