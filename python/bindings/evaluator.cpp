#include "neural/metrics/evaluator.h"

#include "certify/sample/owner_watch.h"
#include "certify/sample/row_keys.h"
#include "core/owners.h"
#include "rows.h"
#include "support.h"
#include "workflows/certifying/sample_input.h"

namespace neural::python {
namespace {

using metrics::Evaluator;
using metrics::OwnerWatch;
using Names = std::vector<std::string>;

// It keeps no rows, so it must notice those on which its result can guarantee nothing.
struct StreamEvaluator {
  Evaluator evaluator;
  OwnerWatch owners;
};

bool RelatesRows(std::string_view column) {
  return metrics::MayHoldGroups(column) || column == kSeenColumn;
}

// Returns the reader's notes. After an Error it has added no rows.
Names AddRows(StreamEvaluator& stream, Rows& rows, size_t threads) {
  Evaluator& evaluator = stream.evaluator;
  OwnerWatch owners;
  rows.options.keep_if = RelatesRows;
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
    owners.Add(held.Batch(), rows.options.by);
  } else {
    Evaluator part(evaluator.options());
    rows.Read(pool, progress, [&](const PredictionBatch& batch) {
      part.Add(batch, pool);
      owners.Add(batch, rows.options.by);
    });
    if (rows_before > 0) evaluator.Merge(part);
    if (rows_before == 0) evaluator = std::move(part);
  }
  stream.owners.Merge(owners.hashes());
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
  rows.options.keep_if = may_hold ? +tells_more : RelatesRows;
  const auto missing = std::make_shared<workflows::MissingLabelCheck>(evaluator.options().positive);
  missing->Watch(rows.options);
  OwnerWatch owners;
  const auto held = std::make_shared<Predictions>();
  bool holds = false;
  rows.Read(pool, progress, [&](const PredictionBatch& batch) {
    if (evaluator.rows() == 0) {
      holds = may_hold && (rows.options.skip_invalid || !batch.kept.empty() ||
                           !batch.unusual.empty() || batch.schema->replies);
    }
    missing->AddLabelled(batch);
    if (!may_hold) owners.Add(batch, rows.options.by);
    evaluator.Add(batch, pool);
    if (holds) held->Append(batch);
  });
  metrics::Evaluation evaluation = std::move(evaluator).Compute(pool);
  rows.options.on_unlabelled = nullptr;
  evaluation.has_related_rows = owners.FoundRelatedRows();
  std::optional<Rows> again;
  if (holds) {
    held->skipped_rows = evaluation.skipped_rows;
    held->slices.clear();
    evaluation.has_related_rows = metrics::HasRelatedRows(held->Batch());
    const auto replay = [held, missing, skips = rows.options.skip_invalid](
                            const Rows& asked, ThreadPool&, const Progress&,
                            const Rows::Consumer& use) {
      if (skips) workflows::RefuseLogWithSkippedRows(held->Batch());
      if (asked.options.on_unlabelled) missing->Finish();
      use(held->Batch());
    };
    again = {.read = replay};
  }
  return std::tuple(std::move(evaluation), std::move(again), notes);
}

void MergeEvaluators(StreamEvaluator& stream, StreamEvaluator& other) {
  stream.evaluator.Merge(other.evaluator);
  stream.owners.Merge(other.owners.hashes());
}

metrics::Evaluation ComputeEvaluation(StreamEvaluator& stream, bool keep_rows, size_t threads) {
  Evaluator& evaluator = stream.evaluator;
  ThreadPool pool = PoolFor(evaluator.rows(), threads);
  metrics::Evaluation evaluation =
      keep_rows ? evaluator.Compute(pool) : std::move(evaluator).Compute(pool);
  evaluation.has_related_rows = stream.owners.FoundRelatedRows();
  return evaluation;
}

nb::bytes SaveEvaluator(const StreamEvaluator& stream) {
  return BytesOf(RunWithoutGil([&] { return stream.evaluator.Serialize(); }));
}

StreamEvaluator RestoreEvaluator(const nb::bytes& state, const OwnerWatch::Hashes& owners) {
  const std::string_view bytes(state.c_str(), state.size());
  StreamEvaluator stream{RunWithoutGil([&] { return Evaluator::Deserialize(bytes); })};
  stream.owners.Merge(owners);
  return stream;
}

}  // namespace

void BindEvaluator(nb::module_& module) {
  const auto make = [](StreamEvaluator* self, const Given& given, bool by_class) {
    new (self) StreamEvaluator{Evaluator(EvaluationOptionsWith(given, by_class))};
  };
  nb::class_<StreamEvaluator>(module, "Evaluator")
      .def("__init__", make, nb::arg("given"), nb::arg("by_class") = false)
      .def_prop_ro("rows", [](const StreamEvaluator& self) { return self.evaluator.rows(); })
      .def_prop_ro("owners", [](const StreamEvaluator& self) { return self.owners.hashes(); })
      .def("add", AddRows, WithoutGil())
      .def("merge", MergeEvaluators, WithoutGil())
      .def("compute", ComputeEvaluation, nb::arg("keep_rows"), nb::arg("threads"), WithoutGil())
      .def("to_bytes", SaveEvaluator)
      .def_static("from_bytes", RestoreEvaluator);
  module.def("evaluate_table", EvaluateTable, WithoutGil());
}

}  // namespace neural::python
