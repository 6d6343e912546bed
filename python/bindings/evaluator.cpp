#include "neural/metrics/evaluator.h"

#include "certify/row_keys.h"
#include "rows.h"
#include "support.h"
#include "workflows/certifying/sample_input.h"

namespace neural::python {
namespace {

using metrics::Evaluator;
using Names = std::vector<std::string>;

// Returns the reader's notes. After an Error it has added no rows.
Names AddRows(Evaluator& evaluator, Rows& rows, size_t threads) {
  constexpr size_t kMostValuesHeld = 1'000'000;
  Names notes;
  const Progress progress = InterruptibleProgress(notes);
  ThreadPool pool = PoolFor(rows.values, threads);
  const int64_t rows_before = evaluator.rows() + evaluator.skipped_rows();
  if (rows.are_arrays) {
    rows.first_line = rows_before + 1;
    rows.Read(pool, progress, [&](const PredictionBatch& batch) { evaluator.Add(batch, pool); });
  } else if (rows.values <= kMostValuesHeld) {
    // A reader may fail after its first batch, and holding a few rows is cheaper than merging.
    Predictions held;
    rows.Read(pool, progress, [&](const PredictionBatch& batch) { held.Append(batch); });
    evaluator.Add(held.Batch(), pool);
  } else {
    Evaluator part(evaluator.options());
    rows.Read(pool, progress, [&](const PredictionBatch& batch) { part.Add(batch, pool); });
    if (rows_before > 0) evaluator.Merge(part);
    if (rows_before == 0) evaluator = std::move(part);
  }
  return notes;
}

// An evaluation keeps only scores. So where a table tells more of its rows, such as who owns them,
// this also returns the rows, for a threshold to be certified on.
auto EvaluateTable(Rows& rows, const Given& given, size_t threads) {
  Names notes;
  const Progress progress = InterruptibleProgress(notes);
  ThreadPool pool = PoolFor(rows.values, threads);
  Evaluator evaluator(EvaluationOptionsWith(given, true));
  const bool may_hold = !evaluator.options().bounded;
  // Ids are too common to hold all rows for. Rows that come twice look copied anyway.
  const auto tells_more = [](std::string_view column) {
    return workflows::IsKeptToCertify(column) && !metrics::NamesRows(column);
  };
  if (may_hold) rows.options.keep_if = tells_more;
  const auto held = std::make_shared<Predictions>();
  bool holds = false;
  rows.Read(pool, progress, [&](const PredictionBatch& batch) {
    if (evaluator.rows() == 0) holds = may_hold && !(batch.kept.empty() && batch.unusual.empty());
    evaluator.Add(batch, pool);
    if (holds) held->Append(batch);
  });
  metrics::Evaluation evaluation = std::move(evaluator).Compute(pool);
  std::optional<Rows> again;
  if (holds) {
    held->skipped_rows = evaluation.skipped_rows;
    held->slices.clear();
    evaluation.has_related_rows = metrics::HasRelatedRows(held->Batch());
    const auto replay = [held, skips = rows.options.skip_invalid](
                            const Rows&, ThreadPool&, const Progress&, const Rows::Consumer& use) {
      if (skips) workflows::RefuseLogWithSkippedRows(held->Batch());
      use(held->Batch());
    };
    again = {.read = replay};
  }
  return std::tuple(std::move(evaluation), std::move(again), notes);
}

metrics::Evaluation ComputeEvaluation(Evaluator& evaluator, bool keep_rows, size_t threads) {
  ThreadPool pool = PoolFor(evaluator.rows(), threads);
  return keep_rows ? evaluator.Compute(pool) : std::move(evaluator).Compute(pool);
}

nb::bytes SaveEvaluator(const Evaluator& evaluator) {
  return BytesOf(RunWithoutGil([&] { return evaluator.Serialize(); }));
}

Evaluator RestoreEvaluator(const nb::bytes& state) {
  const std::string_view bytes(state.c_str(), state.size());
  return RunWithoutGil([&] { return Evaluator::Deserialize(bytes); });
}

}  // namespace

void BindEvaluator(nb::module_& module) {
  const auto make = [](Evaluator* self, const Given& given, bool by_class) {
    new (self) Evaluator(EvaluationOptionsWith(given, by_class));
  };
  nb::class_<Evaluator>(module, "Evaluator")
      .def("__init__", make, nb::arg("given"), nb::arg("by_class") = false)
      .def_prop_ro("rows", &Evaluator::rows)
      .def("add", AddRows, WithoutGil())
      .def("merge", &Evaluator::Merge, WithoutGil())
      .def("compute", ComputeEvaluation, nb::arg("keep_rows"), nb::arg("threads"), WithoutGil())
      .def("to_bytes", SaveEvaluator)
      .def_static("from_bytes", RestoreEvaluator);
  module.def("evaluate_table", EvaluateTable, WithoutGil());
}

}  // namespace neural::python
