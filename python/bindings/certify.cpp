// Choosing a threshold: on rows, or on an evaluation of them.
#include "core/iso_time.h"
#include "neural/report/threshold.h"
#include "neural/workflows/choose_threshold.h"
#include "read/table/reply_columns.h"
#include "rows.h"

namespace neural::python {
namespace {

using metrics::ThresholdChoice;

auto CertifyRows(Rows& rows, Rows* dear, const Given& given,
                 const std::vector<std::filesystem::path>& paths, size_t threads) {
  Words notes;
  const Progress progress = InterruptibleProgress(notes);
  ThreadPool pool = PoolFor(rows.values, threads);
  auto job = options::With<workflows::ThresholdJob>(given);
  job.paths.assign(paths.begin(), paths.end());
  job.input = rows.options;
  job.evaluation = EvaluationOptionsWith(given);
  job.read = rows.Reader(pool, progress);
  if (dear != nullptr) {
    // Its own options may say which column of a table has the answers.
    job.read_dear = [&, answers = dear->options.prediction](io::InputOptions input,
                                                            const Rows::Consumer& consume) {
      if (answers) {
        input.prediction = answers;
        const auto for_replies = std::exchange(input.revise, nullptr);
        input.revise = [plain = input, for_replies](std::span<const std::string> columns) {
          io::InputOptions revised = io::HoldsReplies(columns) ? for_replies(columns) : plain;
          revised.prediction = plain.prediction;
          return revised;
        };
      }
      dear->Reader(pool, progress)(input, consume);
    };
  }
  ThresholdChoice choice = workflows::ChooseThreshold(job, pool, progress);
  return std::tuple(std::move(choice), notes);
}

ThresholdChoice CertifyEvaluation(const metrics::Evaluation& evaluation, const Given& given) {
  ThresholdChoice choice =
      metrics::ChooseThreshold(evaluation, options::With<metrics::ThresholdTarget>(given));
  choice.policy->provenance.made_at = IsoTimeNow();
  return choice;
}

std::string PageOfChoice(const ThresholdChoice& choice, const std::string& title) {
  ThreadPool pool = PoolFor(choice.sample.rows);
  return report::ToHtml(choice, title, pool);
}

}  // namespace

void BindCertifying(nb::module_& module) {
  nb::class_<ThresholdChoice>(module, "Choice")
      .def("to_json", [](const ThresholdChoice& self) { return report::ToJson(self); })
      .def("to_text", [](const ThresholdChoice& self) { return report::ToText(self); })
      .def("to_html", PageOfChoice, WithoutGil())
      .def("policy",
           [](const ThresholdChoice& self) { return self.met() ? self.policy : std::nullopt; });
  module.def("certify", CertifyRows, nb::arg("rows"), nb::arg("dear").none(), nb::arg("given"),
             nb::arg("paths"), nb::arg("threads"), WithoutGil());
  module.def("certify_evaluation", CertifyEvaluation, WithoutGil());
}

}  // namespace neural::python
