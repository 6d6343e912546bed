// The evaluator, and the three ways in: arrays, tables and files.

#include "neural/metrics/evaluator.h"

#include "io/predictions/frame_reader.h"
#include "support.h"

namespace neural::python {
namespace {

using metrics::EvaluationOptions;
using metrics::Evaluator;
using Names = std::vector<std::string>;

// A table's column: its name, and then either numbers, or codes and the texts that they stand for.
using TableColumn =
    std::tuple<std::string, std::optional<AnyArray>, std::optional<Column<int32_t>>, Names>;

void AddArrays(Evaluator& evaluator, const PredictionSchema& schema, const Column<int32_t>& labels,
               const AnyArray& scores, const std::optional<Column<double>>& weights,
               const std::optional<Column<int32_t>>& slices,
               const std::optional<Column<int64_t>>& lines, int64_t skipped_rows, size_t threads) {
  const PredictionBatch batch = {.schema = &schema,
                                 .labels = SpanOf(labels),
                                 .scores = ScoresOf(scores),
                                 .weights = SpanOf(weights),
                                 .slices = SpanOf(slices),
                                 .lines = SpanOf(lines),
                                 .skipped_rows = skipped_rows};
  const nb::gil_scoped_release released;
  ThreadPool pool = PoolFor(scores.size(), threads);
  evaluator.Add(batch, pool);
}

Names AddTable(Evaluator& evaluator, const std::string& name, const nb::iterable& chunks,
               const io::InputOptions& input, size_t threads) {
  Names notes;
  ThreadPool pool(threads);
  const Progress progress = InterruptibleProgress(notes);
  io::FrameReader reader(name, input, pool, progress,
                         [&](const PredictionBatch& batch) { evaluator.Add(batch, pool); });
  for (const nb::handle chunk : chunks) {
    auto arrays = nb::cast<std::vector<TableColumn>>(chunk, /*convert=*/false);
    std::vector<io::FrameColumn> columns;
    columns.reserve(arrays.size());
    for (auto& [heading, numbers, codes, dictionary] : arrays) {
      columns.push_back({heading, numbers ? ScoresOf(*numbers) : ScoreMatrix(), SpanOf(codes),
                         std::move(dictionary)});
    }
    RunWithoutGil([&] { reader.Add(columns); });
  }
  RunWithoutGil([&] { reader.Finish(); });
  return notes;
}

Names AddFiles(Evaluator& evaluator, const std::vector<std::filesystem::path>& paths,
               const io::InputOptions& input, size_t threads) {
  Names notes;
  ThreadPool pool(threads);
  io::ReadPredictions({paths.begin(), paths.end()}, input, pool, InterruptibleProgress(notes),
                      [&](const PredictionBatch& batch) { evaluator.Add(batch, pool); });
  return notes;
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

void BindOptions(nb::module_& module) {
  nb::enum_<metrics::View>(module, "View")
      .value("TOP1", metrics::View::kTop1)
      .value("CLASS", metrics::View::kClass);
  nb::enum_<ScoreKind>(module, "ScoreKind")
      .value("PROBABILITY", ScoreKind::kProbability)
      .value("LOGIT", ScoreKind::kLogit)
      .value("RAW", ScoreKind::kRaw);
  nb::enum_<Layout>(module, "Layout")
      .value("SCORE_PER_CLASS", Layout::kScorePerClass)
      .value("ONE_SCORE", Layout::kOneScore);

  nb::class_<EvaluationOptions>(module, "EvaluationOptions")
      .def(nb::init())
      .def_rw("view", &EvaluationOptions::view)
      .def_rw("positive", &EvaluationOptions::positive)
      .def_rw("thresholds", &EvaluationOptions::thresholds)
      .def_rw("bins", &EvaluationOptions::bins)
      .def_rw("bounded", &EvaluationOptions::bounded);
  nb::class_<io::InputOptions>(module, "InputOptions")
      .def(nb::init())
      .def_rw("label", &io::InputOptions::label)
      .def_rw("labels_file", &io::InputOptions::labels_file)
      .def_rw("scores", &io::InputOptions::scores)
      .def_rw("prediction", &io::InputOptions::prediction)
      .def_rw("weight", &io::InputOptions::weight)
      .def_rw("by", &io::InputOptions::by)
      .def_rw("classes", &io::InputOptions::classes)
      .def_rw("score_kind", &io::InputOptions::score_kind)
      .def_rw("positive", &io::InputOptions::positive)
      .def_rw("open_set", &io::InputOptions::open_set)
      .def_rw("skip_invalid", &io::InputOptions::skip_invalid)
      .def_rw("bounded", &io::InputOptions::bounded);
  nb::class_<PredictionSchema>(module, "PredictionSchema")
      .def(nb::init())
      .def_rw("layout", &PredictionSchema::layout)
      .def_rw("score_kind", &PredictionSchema::score_kind)
      .def_rw("classes", &PredictionSchema::classes)
      .def_rw("scored_class", &PredictionSchema::scored_class)
      .def_rw("slice_names", &PredictionSchema::slice_names);
}

}  // namespace

void BindEvaluator(nb::module_& module) {
  BindOptions(module);
  nb::class_<Evaluator>(module, "Evaluator")
      .def(nb::init<EvaluationOptions>())
      .def_prop_ro("rows", &Evaluator::rows)
      .def_prop_ro("skipped_rows", &Evaluator::skipped_rows)
      .def("add_arrays", AddArrays, nb::arg("schema"), nb::arg("labels"),
           nb::arg("scores").noconvert(), nb::arg("weights").none(), nb::arg("slices").none(),
           nb::arg("lines").none(), nb::arg("skipped_rows"), nb::arg("threads"))
      .def("add_table", AddTable)
      .def("add_files", AddFiles, WithoutGil())
      .def("merge", &Evaluator::Merge, WithoutGil())
      .def("compute", ComputeEvaluation, nb::arg("keep_rows"), nb::arg("threads"), WithoutGil())
      .def("to_bytes", SaveEvaluator)
      .def_static("from_bytes", RestoreEvaluator);
}

}  // namespace neural::python
