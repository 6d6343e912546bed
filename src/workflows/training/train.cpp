#include "neural/workflows/train.h"

#include <fmt/format.h>

#include <utility>

#include "data/fingerprint.h"
#include "model/encoders/embedded_columns.h"
#include "train/diverged.h"
#include "workflows/training/files/result_columns.h"
#include "workflows/training/files/run_folder.h"
#include "workflows/training/files/run_report.h"
#include "workflows/training/files/training_input.h"
#include "workflows/training/plan/notes.h"
#include "workflows/training/plan/settings.h"

namespace neural::workflows {
namespace {

// All that a resumed run must share with the one that it goes on with.
RunSettings SettingsOfRun(const TrainingSetup& setup, const TrainingFiles& files,
                          uint64_t table_fingerprint, const data::RawRows& test) {
  RunSettings settings = SettingsOf(setup.options);
  settings["--weight"] = files.weight.value_or(kUnsetSetting);
  if (const encoders::Identity* pretrained = data::PretrainedOf(setup.encoder)) {
    settings["encoder data"] = pretrained->checksum;
  }
  settings["training data"] = fmt::format("{:016x}", table_fingerprint);
  settings["test data"] = fmt::format("{:016x}", data::Fingerprint(test));
  settings["held-out rows"] = fmt::format(
      "{:016x}", data::HashValues<size_t>(setup.split.holdout,
                                          data::HashValues<size_t>(setup.split.validation)));
  return settings;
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

TrainingResult Train(const TrainingFiles& files, const TrainingOptions& options, ThreadPool& pool,
                     const Progress& progress, const EpochCallback& on_epoch) {
  const auto unfinished = files.resume ? FindUnfinishedRun(files.out, options) : std::nullopt;
  auto [settled, rules] = unfinished.value_or(UnfinishedRun{options});
  CheckColumnsToKeep(files.keep);
  // Before the long waits, too.
  ResultTables writes{.holdout = settled.holdout != 0.0, .predictions = files.test.has_value()};
  CheckRunFiles(files, writes);

  auto [table, test_paths] = ReadTrainingInput(files, settled, rules, pool, progress);
  RowFacts rows = ExamineTable(table, files, settled, pool, progress);
  const uint64_t table_fingerprint = data::Fingerprint(table);
  const TrainingSetup setup = SetUpTraining(table, std::move(rows), settled, pool, progress);
  const data::RawRows test = ReadTestSet(test_paths, files, setup, pool, progress);
  CheckOtherLabelOccurs(setup, test);
  const std::vector<TextColumn> of_test = DescribeTestSet(test, setup, files, pool, progress);
  TrainingRun run(setup, test, pool, progress);
  NotePlan(setup, test, progress);

  writes.predictions = test.rows() > 0;
  RunFolder folder(files, writes, SettingsOfRun(setup, files, table_fingerprint, test));
  if (files.resume) {
    folder.Resume(run, progress);
  } else {
    folder.Start(run, progress);
  }
  TrainWithCheckpoints(run, folder, progress, on_epoch);

  // Bare names: the report is sent on, and should not tell where the folder lies.
  FinishedRun finished = std::move(run).Finish(kHoldoutFile, kPredictionsFile, progress);
  std::map<std::string, std::string> tables;
  if (auto& holdout = finished.result.holdout) {
    const std::vector<TextColumn> of_holdout = DescribeHoldout(setup, files);
    tables[kHoldoutFile] = ResultCsv(finished.holdout, of_holdout);
    holdout->has_related_rows = TellOfRelatedRows(of_holdout);
  }
  if (auto& on_test = finished.result.test) {
    tables[kPredictionsFile] = ResultCsv(finished.test, of_test);
    on_test->has_related_rows = TellOfRelatedRows(of_test);
  }
  folder.Publish(finished.result, tables,
                 TrainingPage(files.data.front(), setup, test, finished.result, pool));
  return std::move(finished.result);
}

}  // namespace neural::workflows
