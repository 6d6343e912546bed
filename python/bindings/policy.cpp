// Applying a policy, and auditing it.
#include "neural/policy/decide.h"
#include "neural/report/audit.h"
#include "neural/workflows/apply.h"
#include "neural/workflows/audit.h"
#include "policy/audit_sample.h"
#include "policy/matched_batch.h"
#include "rows.h"
#include "workflows/deciding/policy_input.h"
#include "workflows/input_options.h"

namespace neural::python {
namespace {

using policy::Policy;

// The decisions of all batches, one after another.
struct AppliedRows {
  policy::Decisions decisions;
  std::vector<uint8_t> marked;
  std::vector<std::tuple<std::string, Words>> texts;  // The id, and the kept columns.
  int64_t rows = 0;

  void Add(const PredictionBatch& batch, policy::Decisions more,
           const std::optional<policy::AuditSample>& sample) {
    const auto extend = [](auto& all, const auto& some) {
      all.insert(all.end(), some.begin(), some.end());
    };
    decisions.classes = std::move(more.classes);
    extend(decisions.predictions, more.predictions);
    extend(decisions.confidences, more.confidences);
    extend(decisions.actions, more.actions);
    extend(decisions.runners_up, more.runners_up);
    for (size_t row = 0; sample && row < batch.rows(); ++row) {
      marked.push_back(sample->Picks(more.actions[row], batch.ids, row, rows) ? 1 : 0);
    }
    size_t index = 0;
    if (batch.ids != nullptr) AddTexts(index++, *batch.ids);
    for (const TextColumn& column : batch.kept) AddTexts(index++, column);
    rows += static_cast<int64_t>(batch.rows());
  }

  void AddTexts(size_t index, const TextColumn& column) {
    if (index == texts.size()) texts.emplace_back(column.name(), Words());
    for (size_t row = 0; row < column.rows(); ++row)
      std::get<Words>(texts[index]).emplace_back(column[row]);
  }
};

AppliedRows DecideAll(const Policy& policy, Rows& rows, const workflows::ReviewOptions& review,
                      size_t threads) {
  Words notes;
  const Progress progress = InterruptibleProgress(notes);
  ThreadPool pool = PoolFor(rows.values, threads);
  const policy::Decider decider(policy);
  policy::CheckShortlist(policy, review.shortlist);
  std::optional<policy::AuditSample> sample;
  if (review.audit) sample.emplace(policy, *review.audit, review.seed);
  io::InputOptions input = rows.options;
  input.truth = io::Truth::kUnused;
  AppliedRows applied{{policy.scores.classes}};
  workflows::ReadForPolicy(
      policy, rows.Reader(pool, progress), input, [&](const PredictionBatch& batch) {
        if (batch.rows() > 0)
          applied.Add(batch, decider.Decide(batch, pool, review.shortlist), sample);
      });
  return applied;
}

auto ApplyPolicy(const Policy& policy, Rows& rows, const Given& given, size_t threads) {
  const auto job = options::With<workflows::ApplyJob>(given);
  AppliedRows applied = RunWithoutGil([&] { return DecideAll(policy, rows, job.review, threads); });
  policy::Decisions& decisions = applied.decisions;
  std::vector<uint8_t> actions;
  actions.reserve(decisions.actions.size());
  for (const policy::Action action : decisions.actions)
    actions.push_back(static_cast<uint8_t>(action));
  std::vector<int32_t> others;
  std::vector<double> their_confidences;
  for (const auto& [prediction, confidence] : decisions.runners_up) {
    others.push_back(prediction);
    their_confidences.push_back(confidence);
  }
  return std::tuple(decisions.classes, ToArray(std::move(decisions.predictions)),
                    ToArray(std::move(decisions.confidences)), ToArray(std::move(actions)),
                    ToArray(std::move(others)), ToArray(std::move(their_confidences)),
                    ToArray(std::move(applied.marked)), std::move(applied.texts));
}

metrics::Audit AuditRows(const Policy& policy, Rows* rows,
                         const std::vector<std::filesystem::path>& paths, const Given& given,
                         size_t threads) {
  Words notes;
  const Progress progress = InterruptibleProgress(notes);
  ThreadPool pool = PoolFor(rows == nullptr ? 0 : rows->values, threads);
  auto job = options::With<workflows::AuditJob>(given);
  job.paths.assign(paths.begin(), paths.end());
  if (rows != nullptr) {
    job.input = rows->options;
    job.read = rows->Reader(pool, progress);
  }
  return workflows::AuditLog(policy, job, pool, progress);
}

}  // namespace

void BindPolicy(nb::module_& module) {
  const auto to_html = [](const metrics::Audit& self, const std::string& title) {
    return report::ToHtml(self, title);
  };
  nb::class_<metrics::Audit>(module, "Audit")
      .def("to_json", [](const metrics::Audit& self) { return report::ToJson(self); })
      .def("to_text", [](const metrics::Audit& self) { return report::ToText(self); })
      .def("to_html", to_html);
  nb::class_<Policy>(module, "Policy")
      .def_static(
          "load",
          [](const std::filesystem::path& path) { return workflows::LoadPolicyOrModel(path); })
      .def_static("from_json",
                  [](const std::string& text) { return policy::DeserializePolicy(text); })
      .def("to_json", policy::SerializePolicy)
      .def("apply", ApplyPolicy)
      .def("audit", AuditRows, nb::arg("rows").none(), nb::arg("paths"), nb::arg("given"),
           nb::arg("threads"), WithoutGil());
  module.attr("ACTIONS") =
      Words{std::string(Name(policy::Action::kReview)), std::string(Name(policy::Action::kAccept)),
            std::string(Name(policy::Action::kReject)), std::string(Name(policy::Action::kDefer))};
}

}  // namespace neural::python
