// Training on arrays and on frames.
#include "data/row_weights.h"
#include "model/columns/origin.h"
#include "model/input/training/training_table.h"
#include "tables.h"
#include "workflows/training/fit_table.h"
#include "workflows/training/rows/examine.h"

namespace neural::python {
namespace {

using workflows::TrainingOptions;
using RowWeights = std::optional<Column<float>>;
using RowGroups = std::optional<Column<int64_t>>;
using DoubleRows = nb::ndarray<const double, nb::ndim<2>, nb::device::cpu>;

auto FitAndReport(data::RawTable table, const TrainingOptions& options, ThreadPool& pool,
                  const Progress& progress, const Words& notes) {
  workflows::TrainingResult result = workflows::FitTable(std::move(table), options, pool, progress);
  std::vector<double> losses;
  losses.reserve(result.epochs.size());
  for (const workflows::EpochSummary& epoch : result.epochs) losses.push_back(epoch.loss);
  return std::tuple(std::move(result.classifier), losses, notes);
}

// The rows are counted from their `origins`, if there are any. `sides` is the shape of a picture.
auto FitArrays(const FloatRows& rows, const std::vector<double>& origins, std::vector<size_t> sides,
               const Column<int32_t>& labels, const Words& classes, const Words& feature_names,
               const RowWeights& weights, const RowGroups& groups, const Given& given,
               size_t threads) {
  const auto options = options::With<TrainingOptions>(given);
  Words notes;
  ThreadPool pool(threads);
  data::RawTable table = workflows::TableOfExamples(
      {ViewOfRows(rows), SpanOf(labels), classes, feature_names, SpanOf(weights), SpanOf(groups)});
  for (size_t i = 0; i < origins.size(); ++i) table.columns.at(i).origin = origins[i];
  std::erase(sides, 1);
  table.columns_are_alike = sides.size() > 1;
  table.sides = std::move(sides);
  // scikit-learn expects a weight of 3 to do what three copies of a row do.
  data::SettleWeights(table);
  data::MergeCopiesInTinyTable(table);
  return FitAndReport(std::move(table), options, pool, InterruptibleProgress(notes), notes);
}

// The frame's column `label` has each row's index into `classes`, and each of those occurs.
auto FitFrame(nb::handle frame, const std::string& label, const Words& classes,
              const RowWeights& weights, const RowGroups& groups, const Given& given,
              size_t threads) {
  const auto files = options::With<workflows::TrainingFiles>(given);
  const auto options = options::With<TrainingOptions>(given);
  Words notes;
  const Progress progress = InterruptibleProgress(notes);
  io::DataInput input(TableOf(frame), "X", {.label = label, .ignore = files.ignore}, progress);
  return RunWithoutGil([&] {
    ThreadPool pool(threads);
    data::RawTable table =
        io::ReadTrainingRows(input,
                             {.categorical = files.categorical,
                              .date_order = files.date_order,
                              .carry = workflows::ColumnsWorthCarrying(files, options),
                              .text = files.text},
                             pool);
    table.classes = classes;
    table.label_column.clear();
    table.rows.weights.assign(SpanOf(weights).begin(), SpanOf(weights).end());
    workflows::CarryGroups(SpanOf(groups), table);
    return FitAndReport(std::move(table), options, pool, progress, notes);
  });
}

std::vector<double> OriginsOf(const DoubleRows& rows) {
  std::vector<data::OriginFinder> finders(rows.shape(1));
  for (size_t row = 0; row < rows.shape(0); ++row) {
    for (size_t i = 0; i < finders.size(); ++i) finders[i].Add(rows(row, i));
  }
  std::vector<double> origins;
  origins.reserve(finders.size());
  for (const data::OriginFinder& finder : finders) origins.push_back(finder.Origin());
  return origins;
}

}  // namespace

void BindTraining(nb::module_& module) {
  module.def("origins_of", OriginsOf, WithoutGil());
  module.def("fit_arrays", FitArrays, nb::arg("rows"), nb::arg("origins"), nb::arg("sides"),
             nb::arg("labels"), nb::arg("classes"), nb::arg("feature_names"),
             nb::arg("weights").none(), nb::arg("groups").none(), nb::arg("given"),
             nb::arg("threads"), WithoutGil());
  module.def("fit_frame", FitFrame, nb::arg("frame"), nb::arg("label"), nb::arg("classes"),
             nb::arg("weights").none(), nb::arg("groups").none(), nb::arg("given"),
             nb::arg("threads"));
}

}  // namespace neural::python
