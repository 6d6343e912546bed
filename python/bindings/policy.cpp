// Applying a policy, and auditing it.
#include "core/text.h"
#include "neural/policy/decide.h"
#include "neural/report/audit.h"
#include "neural/workflows/apply.h"
#include "neural/workflows/audit.h"
#include "neural/workflows/export.h"
#include "rows.h"
#include "tables.h"
#include "workflows/deciding/decision_table.h"
#include "workflows/deciding/predict_table.h"
#include "workflows/input_options.h"

namespace neural::python {
namespace {

using policy::Policy;

using workflows::DecisionColumn;

// The columns of all batches, one after another.
class GatheredColumns {
 public:
  void Add(workflows::DecisionTable table) {
    columns_.resize(table.columns.size());
    for (size_t i = 0; i < columns_.size(); ++i) {
      DecisionColumn& more = table.columns[i];
      DecisionColumn& all = columns_[i];
      all.name = std::move(more.name);
      all.kind = more.kind;
      all.codes.insert(all.codes.end(), more.codes.begin(), more.codes.end());
      all.numbers.insert(all.numbers.end(), more.numbers.begin(), more.numbers.end());
      if (more.texts == nullptr) all.words = std::move(more.words);
      for (size_t row = 0; more.texts != nullptr && row < table.rows; ++row) {
        all.words.emplace_back((*more.texts)[row]);
      }
    }
  }

  auto ToPython() && {
    std::vector<
        std::tuple<std::string, DecisionColumn::Kind, Words, NewArray<int32_t>, NewArray<double>>>
        columns;
    columns.reserve(columns_.size());
    for (DecisionColumn& column : columns_) {
      columns.emplace_back(column.name, column.kind, std::move(column.words),
                           ToArray(std::move(column.codes)), ToArray(std::move(column.numbers)));
    }
    return columns;
  }

 private:
  std::vector<DecisionColumn> columns_;  // A copied one has its cells as its words.
};

auto ApplyPolicy(const Policy& policy, Rows& rows, const Given& given, size_t threads) {
  auto job = options::With<workflows::ApplyJob>(given);
  job.input = rows.options;
  GatheredColumns columns;
  const workflows::DecisionCounts counts = RunWithoutGil([&] {
    Words notes;
    const Progress progress = InterruptibleProgress(notes);
    ThreadPool pool = PoolFor(rows.values, threads);
    const auto gather = [&columns](const workflows::DecidedBatch& decided) {
      columns.Add(workflows::TableOf(decided, decided.rows.kept));
    };
    return workflows::DecideRows(policy, rows.Reader(pool, progress), job, gather, pool);
  });
  return std::tuple(std::move(columns).ToPython(), WarningsOf(counts));
}

auto PredictTable(const nn::Classifier& classifier, nb::handle table, const Given& given,
                  size_t threads) {
  const auto files = options::With<workflows::DataFiles>(given);
  const auto name = nb::cast<std::string>(table.attr("name"));
  std::unique_ptr<io::TableSource> rows = TableOf(table);
  GatheredColumns columns;
  Words notes;
  const workflows::PredictionCounts counts = RunWithoutGil([&] {
    ThreadPool pool(threads);
    const auto gather = [&columns](workflows::DecisionTable more) { columns.Add(std::move(more)); };
    return workflows::PredictTable(classifier, std::move(rows), Printable(name), files, gather,
                                   pool, InterruptibleProgress(notes));
  });
  return std::tuple(std::move(columns).ToPython(), WarningsOf(counts.decided));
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
      .def("to_sql",
           [](const Policy& self, const Given& given) {
             const auto job = options::With<workflows::ExportJob>(given);
             return policy::ToSql(self, job.sql.value(), job.query);
           })
      .def("apply", ApplyPolicy)
      .def("audit", AuditRows, nb::arg("rows").none(), nb::arg("paths"), nb::arg("given"),
           nb::arg("threads"), WithoutGil());
  module.def("predict_table", PredictTable);
  nb::enum_<DecisionColumn::Kind>(module, "DecisionColumnKind")
      .value("COPIED", DecisionColumn::Kind::kCopied)
      .value("CLASS", DecisionColumn::Kind::kClass)
      .value("WORD", DecisionColumn::Kind::kWord)
      .value("NUMBER", DecisionColumn::Kind::kNumber)
      .value("FLAG", DecisionColumn::Kind::kFlag);
}

}  // namespace neural::python
