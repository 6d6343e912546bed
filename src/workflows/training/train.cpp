#include "neural/workflows/train.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "data/fingerprint.h"
#include "data/row_weights.h"
#include "model/fit_encoder.h"
#include "neural/core/error.h"
#include "train/diverged.h"
#include "workflows/training/files/run_folder.h"
#include "workflows/training/files/run_report.h"
#include "workflows/training/files/training_input.h"
#include "workflows/training/fit_table.h"
#include "workflows/training/plan/notes.h"
#include "workflows/training/plan/settings.h"

namespace neural::workflows {
namespace {

void CheckExamples(const Examples& examples) {
  const auto& [rows, labels, classes, names, weights] = examples;
  if (rows.rows() == 0 || labels.size() != rows.rows()) {
    throw Error(fmt::format("There are {} rows and {} labels.", rows.rows(), labels.size()),
                "Give some rows, and one label for each.");
  }
  if (!names.empty() && names.size() != rows.columns()) {
    throw Error(fmt::format("There are {} columns and {} names.", rows.columns(), names.size()));
  }
  for (size_t row = 0; row < rows.rows(); ++row) {
    if (labels[row] < 0 || std::cmp_greater_equal(labels[row], classes.size())) {
      throw Error(fmt::format("Row {} has the label {}, but there are {} classes.", row + 1,
                              labels[row], classes.size()));
    }
    for (const float value : rows.Row(row)) {
      if (std::abs(value) > data::kLargestRawValue) {
        throw Error(fmt::format("Row {} holds {}, too large to compute with.", row + 1, value),
                    "Mend the value, or make it NaN to have it count as missing.");
      }
    }
  }
}

void TrainWithCheckpoints(TrainingRun& run, RunFolder& folder, const Progress& progress,
                          const EpochCallback& on_epoch) {
  while (!run.finished()) {
    EpochReport report;
    try {
      report = run.TrainEpoch(progress);
    } catch (const train::Diverged&) {
      folder.DiscardCheckpoint();
      throw;
    }
    if (!run.finished()) folder.OfferCheckpoint(run);
    if (on_epoch) on_epoch(report);
  }
}

}  // namespace

data::RawTable TableOfExamples(const Examples& examples) {
  CheckExamples(examples);
  data::RawTable table{.rows = {.borrowed = examples.rows,
                                .labels = {examples.labels.begin(), examples.labels.end()},
                                .weights = {examples.weights.begin(), examples.weights.end()}},
                       .columns = std::vector<data::RawColumn>(examples.rows.columns()),
                       .classes = examples.classes};
  for (size_t i = 0; i < examples.feature_names.size(); ++i) {
    table.columns[i].name = examples.feature_names[i];
  }
  return table;
}

TrainingResult Fit(const Examples& examples, const TrainingOptions& options, ThreadPool& pool,
                   const Progress& progress) {
  return FitTable(TableOfExamples(examples), options, pool, progress);
}

TrainingResult FitTable(data::RawTable table, const TrainingOptions& options, ThreadPool& pool,
                        const Progress& progress) {
  data::SettleWeights(table);
  NoteTable(table, progress);
  HandleLeaks(table, options, progress);
  const TrainingSetup setup = SetUpTraining(table, options, progress);
  TrainingRun run(setup, {}, pool);
  NotePlan(setup, {}, progress);
  while (!run.finished()) run.TrainEpoch(progress);
  return std::move(run).Finish("", "", progress).result;
}

TrainingResult Train(const TrainingFiles& files, const TrainingOptions& options, ThreadPool& pool,
                     const Progress& progress, const EpochCallback& on_epoch) {
  const data::ColumnRules rules = files.resume ? ColumnRulesOfRun(files.out) : data::ColumnRules();
  auto [table, test_paths] = ReadTrainingInput(files, options, rules, pool, progress);
  TrainingOptions settled = options;
  if (!settled.model && !table.rows.files.empty()) settled.model = Model::kCnn;
  data::SettleWeights(table);
  NoteTable(table, progress);
  HandleLeaks(table, settled, progress);
  const uint64_t rows_fingerprint = data::Fingerprint(table);
  const TrainingSetup setup = SetUpTraining(table, settled, progress);
  const data::RawRows test = ReadTestSet(test_paths, files, setup, pool, progress);
  TrainingRun run(setup,
                  test.rows() == 0 ? data::Dataset()
                                   : data::EncodeRows(test, setup.encoder, table.classes.size()),
                  pool);
  NotePlan(setup, test, progress);

  std::map<std::string, std::string> settings = SettingsOf(setup.options);
  settings["training data"] = fmt::format("{:016x}", rows_fingerprint);
  settings["test data"] = fmt::format("{:016x}", data::Fingerprint(test));
  if (files.weight) settings["--weight"] = *files.weight;
  RunFolder folder(files, std::move(settings));
  if (files.resume) {
    folder.Resume(run, progress);
  } else {
    folder.Start(run, progress);
  }
  TrainWithCheckpoints(run, folder, progress, on_epoch);

  // Bare names: the report is sent on, and should not tell where the folder lies.
  FinishedRun finished =
      std::move(run).Finish(RunFolder::kHoldout, RunFolder::kPredictions, progress);
  folder.Publish(finished, TrainingPage(files.data.front(), setup, test, finished.result, pool));
  return std::move(finished.result);
}

}  // namespace neural::workflows
