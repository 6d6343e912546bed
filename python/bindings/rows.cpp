// The three ways in for predictions: arrays, tables and files.

#include "rows.h"

#include <cmath>

#include "core/text.h"
#include "neural/metrics/evaluation.h"
#include "predictions/arrays/array_predictions.h"
#include "predictions/labels/lookalikes.h"
#include "predictions/prediction_stream.h"
#include "read/files/batch_order.h"
#include "tables.h"

namespace neural::python {
namespace {

// Arrays that follow one another, with the options for all of them.
struct ArrayReader {
  io::InputOptions options;
  std::shared_ptr<io::ArrayPredictions> predictions;
};

Rows RowsOfArrays(const ArrayReader& reader, const std::optional<Column<int64_t>>& labels,
                  Words names, io::LabelKind kind, const AnyArray& scores,
                  const std::optional<Column<double>>& weights,
                  const std::optional<Column<int32_t>>& slices, Words slice_names) {
  io::PredictionArrays arrays{
      SpanOf(labels),  kind,           std::move(names),      ScoresOf(scores),
      SpanOf(weights), SpanOf(slices), std::move(slice_names)};
  auto read = [arrays = std::move(arrays), predictions = reader.predictions,
               kept_alive = std::tuple(labels, scores, weights, slices)](
                  const Rows& rows, ThreadPool&, const Progress& progress,
                  const Rows::Consumer& consume) {
    predictions->Read(arrays, rows.options, rows.first_line, consume);
    if (const auto warning = io::LookalikeWarning(arrays.slice_names, "slices"))
      progress.Note(*warning);
  };
  return {.options = reader.options,
          .values = scores.size(),
          .are_arrays = true,
          .read = std::move(read)};
}

Rows RowsOfTable(nb::handle table, const io::InputOptions& options) {
  const auto values = nb::cast<size_t>(table.attr("values"));
  const std::shared_ptr<io::TableSource> source = TableOf(table);
  const auto read = [source, name = Printable(nb::cast<std::string>(table.attr("name")))](
                        const Rows& rows, ThreadPool& pool, const Progress& progress,
                        const Rows::Consumer& consume) {
    io::PredictionStream stream(rows.options, pool, progress, consume);
    stream.Read(*source, name);
    stream.Finish(name);
  };
  return {.options = options, .values = values == 0 ? SIZE_MAX : values, .read = read};
}

Rows RowsOfFiles(const std::vector<std::filesystem::path>& paths, const io::InputOptions& options) {
  const auto read = [paths](const Rows& rows, ThreadPool& pool, const Progress& progress,
                            const Rows::Consumer& consume) {
    const Words names(paths.begin(), paths.end());
    io::PredictionStream stream(rows.options, pool, progress, consume);
    stream.Read(names);
    stream.Finish(io::NameOfInput(names));
  };
  return {.options = options, .read = read};
}

void CheckGuessedClasses(const ArrayReader& reader, const metrics::Evaluation& evaluation) {
  double weight = 0;
  for (const metrics::ConfusionCell& cell : evaluation.confusion) weight += cell.rows;
  if (weight == 0) return;
  std::vector<io::LabelAndWinner> counts;
  for (const auto [label, prediction, rows] : evaluation.confusion) {
    const double share = rows / weight;
    counts.push_back(
        {label, prediction, std::llround(share * static_cast<double>(evaluation.rows))});
  }
  reader.predictions->CheckGuess(evaluation.classes, counts, reader.options.open_set);
}

}  // namespace

void BindRows(nb::module_& module) {
  nb::enum_<io::LabelKind>(module, "LabelKind")
      .value("INTEGERS", io::LabelKind::kIntegers)
      .value("COLUMNS", io::LabelKind::kColumns)
      .value("TEXTS", io::LabelKind::kTexts)
      .value("VALUES", io::LabelKind::kValues);

  using Guess = std::tuple<Words, bool, bool>;
  const auto make_reader = [](ArrayReader* self, const io::InputOptions& options, Guess guess) {
    auto [names, from_text, of_one_score] = std::move(guess);
    new (self) ArrayReader{options, std::make_shared<io::ArrayPredictions>(
                                        io::GuessedClasses{names, from_text, of_one_score})};
  };
  const auto guess = [](const ArrayReader& self) {
    const auto& [names, from_text, of_one_score] = self.predictions->guess();
    return Guess(names, from_text, of_one_score);
  };
  nb::class_<ArrayReader>(module, "ArrayReader")
      .def("__init__", make_reader, nb::arg("options"), nb::arg("guess") = Guess())
      .def_prop_ro("guess", guess)
      .def("check_guess", CheckGuessedClasses, WithoutGil());
  const nb::class_<Rows> rows(module, "Rows");
  module.def("rows_of_arrays", RowsOfArrays, nb::arg("reader"), nb::arg("labels").none(),
             nb::arg("names"), nb::arg("kind"), nb::arg("scores").noconvert(),
             nb::arg("weights").none(), nb::arg("slices").none(), nb::arg("slice_names"));
  module.def("rows_of_table", RowsOfTable);
  module.def("rows_of_files", RowsOfFiles);
  module.def("replies_of_rows", [](const Words& reply_ids, const Words& row_ids) {
    return io::RepliesOfRows(reply_ids, row_ids);
  });
}

}  // namespace neural::python
