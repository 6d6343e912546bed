#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/os/folder.h"
#include "neural/core/progress.h"
#include "workflows/training/files/run_files.h"
#include "workflows/training/plan/settings.h"
#include "workflows/training/run/run.h"

namespace neural::workflows {

// The folder of --out, held for one run at a time. Whenever that run is killed, the results in the
// folder are whole, and all of one run.
class RunFolder {
 public:
  // Makes the folder. `settings` are what a checkpoint must match. Throws Error if the folder is in
  // use or cannot be written, or if CheckRunFiles objects.
  RunFolder(const TrainingFiles& files, ResultTables writes, RunSettings settings);

  // Puts `run` in the state of the checkpoint. Throws Error, naming them, if settings differ.
  void Resume(TrainingRun& run, const Progress& progress);
  void Start(TrainingRun& run, const Progress& progress);

  // After each epoch. Skips the write where it would take over a fiftieth of the run's time.
  void OfferCheckpoint(TrainingRun& run);

  // For a run that would fail again if it were resumed.
  void DiscardCheckpoint() const;

  // Replaces the results of any earlier run, and removes the checkpoint. `tables` are the CSV files
  // by name, whose checksums it adds to the result.
  void Publish(TrainingResult& result, const std::map<std::string, std::string>& tables,
               std::string_view report_html) const;

 private:
  using Clock = std::chrono::steady_clock;

  std::string PathOf(std::string_view name) const { return folder_ / name; }
  bool Holds(std::string_view name) const;
  void CheckSettings(const formats::RunRecord& record) const;

  std::filesystem::path folder_;
  OpenFolder lock_;
  RunSettings settings_;
  Clock::time_point next_checkpoint_;
  bool wrote_checkpoint_ = false;
};

// How to go on with the run whose checkpoint is in a folder.
struct UnfinishedRun {
  TrainingOptions options;  // Those `given`, with the run's own values for the unset ones.
  data::ColumnRules columns;
};
std::optional<UnfinishedRun> FindUnfinishedRun(const std::filesystem::path& folder,
                                               const TrainingOptions& given);

}  // namespace neural::workflows
