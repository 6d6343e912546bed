// Two models on the same rows.
#include "neural/report/comparison.h"

#include "neural/report/html.h"
#include "predictions/paired_predictions.h"
#include "rows.h"
#include "workflows/compare_rows.h"

namespace neural::python {
namespace {

using workflows::ComparisonResult;

Predictions ReadAll(Rows& rows, const char* name, ThreadPool& pool, const Progress& progress) {
  Predictions all;
  rows.options.keeps_key_columns = !rows.options.id;
  rows.Read(pool, progress, [&all](const PredictionBatch& batch) { all.Append(batch); });
  if (all.source.empty()) all.source = name;
  return all;
}

auto CompareRows(Rows& rows_a, Rows& rows_b, Given given, size_t threads) {
  auto job = options::With<workflows::ComparisonJob>(given);
  given.erase("thresholds");  // Here they are where the two are compared.
  job.comparison.evaluation = EvaluationOptionsWith(given, true);
  Words notes;
  const Progress progress = InterruptibleProgress(notes);
  ThreadPool pool(threads);
  workflows::KeepRelatingColumns(job, rows_a.options);
  workflows::KeepRelatingColumns(job, rows_b.options);
  Predictions a = ReadAll(rows_a, "A", pool, progress);
  Predictions b = ReadAll(rows_b, "B", pool, progress);
  io::PairPredictions(a, b, rows_a.options);
  ComparisonResult result = workflows::CompareRows(a, b, job, pool, progress);
  return std::tuple(std::move(result), notes);
}

auto VerdictsOf(const ComparisonResult& result) {
  std::vector<std::tuple<bool, std::string>> verdicts;
  verdicts.reserve(result.verdicts.size());
  for (const auto& [holds, explanation] : result.verdicts)
    verdicts.emplace_back(holds, explanation);
  return verdicts;
}

}  // namespace

void BindComparison(nb::module_& module) {
  const auto to_html = [](const ComparisonResult& self, const std::string& title) {
    return report::ToHtml(self.comparison, {.title = title, .gates = self.verdicts});
  };
  nb::class_<ComparisonResult>(module, "Comparison")
      .def("to_json", [](const ComparisonResult& self) { return report::ToJson(self.comparison); })
      .def("to_text", [](const ComparisonResult& self) { return report::ToText(self.comparison); })
      .def("to_html", to_html, WithoutGil())
      .def("verdicts", VerdictsOf);
  module.def("compare", CompareRows, WithoutGil());
}

}  // namespace neural::python
