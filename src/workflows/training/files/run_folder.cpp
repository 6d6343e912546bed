#include "workflows/training/files/run_folder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>
#include <utility>
#include <vector>

#include "core/os/atomic_file.h"
#include "core/text.h"
#include "model/file/stored_file.h"
#include "neural/core/error.h"
#include "neural/formats/model_file.h"
#include "neural/nn/simd.h"
#include "workflows/training/plan/settings.h"

namespace neural::workflows {
namespace {

namespace fs = std::filesystem;

fs::path MakeRunFolder(const std::string& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  if (failure) {
    throw Error(fmt::format("{}: cannot make the folder: {}.", Printable(path), failure.message()),
                "Choose another with --out.", "out");
  }
  return path;
}

// What AtomicFile leaves when it is killed.
void RemovePartialFiles(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::path& path : fs::directory_iterator(folder, ignored)) {
    if (path.filename().string().starts_with(".neural-") && path.extension() == ".partial") {
      fs::remove(path, ignored);
    }
  }
}

void RemoveResult(const fs::path& path) {
  std::error_code failure;
  if (!fs::is_regular_file(path, failure)) return;
  // A link stays, so that the new result is written through it.
  if (!fs::remove(fs::canonical(path), failure) && failure) {
    throw Error(fmt::format("{}: cannot remove: {}.", Printable(path.string()), failure.message()));
  }
}

}  // namespace

RunFolder::RunFolder(const TrainingFiles& files, ResultTables writes, RunSettings settings)
    : folder_(MakeRunFolder(files.out)), lock_(folder_), settings_(std::move(settings)) {
  if (!lock_.TryLock()) {
    throw Error(Printable(folder_.string()) + ": another run is training into this folder.",
                "Wait for it, or choose another with --out.", "out");
  }
  RemovePartialFiles(folder_);
  // What would fail after the last epoch should fail now.
  CheckRunFiles(files, writes);
  for (const char* name : {kModelFile, kHistoryFile, kRunReportFile}) {
    const AtomicFile discarded(PathOf(name));
  }
  if (writes.holdout) const AtomicFile discarded(PathOf(kHoldoutFile));
  if (writes.predictions) const AtomicFile discarded(PathOf(kPredictionsFile));
}

void RunFolder::Resume(TrainingRun& run, const Progress& progress) {
  const std::string folder = Printable(folder_.string());
  if (!Holds(kCheckpointFile)) {
    // A run that was stopped while it embedded has no checkpoint yet, and its work is in the cache.
    if (Holds(kModelFile) && settings_.at("--encoder") == kUnsetSetting) {
      throw Error(folder + ": there is no checkpoint to resume, only a finished run.",
                  "Leave out --resume to train anew and replace it.", "resume");
    }
    progress.Note(folder + " holds no checkpoint yet, so training starts from the beginning.");
    return Start(run, progress);
  }
  const std::string path = PathOf(kCheckpointFile);
  NamingFile(path, "Leave out --resume to train anew.", [&] {
    const std::string bytes = formats::ReadStoredBytes(path);
    const formats::CheckpointReader checkpoint(bytes);
    const formats::RunRecord& record = checkpoint.record();
    CheckSettings(record);
    run.Resume(checkpoint);
    progress.Note(fmt::format("Resuming after epoch {}.", record.epochs.size()));
    if (record.simd != nn::SimdTarget()) {
      progress.Note(
          fmt::format("Warning: the run began with {} and goes on with {}, so its last "
                      "bits may differ from an unbroken run's.",
                      Printable(record.simd), nn::SimdTarget()));
    }
  });
}

void RunFolder::Start(TrainingRun& run, const Progress& progress) {
  if (!Holds(kCheckpointFile)) return OfferCheckpoint(run);
  progress.Note("Warning: " + Printable(folder_.string()) +
                " holds an unfinished run, which this one replaces after its first epoch.\n"
                "To go on with that run, press Ctrl-C now and add --resume.");
}

void RunFolder::OfferCheckpoint(TrainingRun& run) {
  const Clock::time_point start = Clock::now();
  if (start < next_checkpoint_) return;
  WriteFileAtomically(PathOf(kCheckpointFile), run.Checkpoint(settings_));
  wrote_checkpoint_ = true;
  // The first holds no weights, so its own time says too little about the next one's.
  constexpr size_t kBytesInAMicrosecond = 500;
  const std::chrono::microseconds least(run.StateBytes() / kBytesInAMicrosecond);
  next_checkpoint_ = start + 50 * std::max<Clock::duration>(Clock::now() - start, least);
}

void RunFolder::DiscardCheckpoint() const {
  if (wrote_checkpoint_) RemoveResult(folder_ / kCheckpointFile);
}

void RunFolder::Publish(TrainingResult& result, const std::map<std::string, std::string>& tables,
                        std::string_view report_html) const {
  for (const auto& [name, csv] : tables) result.checksums[name] = ChecksumOfTable(csv);
  std::deque<AtomicFile> files;
  files.emplace_back(PathOf(kModelFile)).Write(formats::SerializeModel(result.classifier));
  files.emplace_back(PathOf(kHistoryFile)).Write(ToJson(result));
  for (const auto& [name, csv] : tables) files.emplace_back(PathOf(name)).Write(csv);
  files.emplace_back(PathOf(kRunReportFile)).Write(report_html);
  for (AtomicFile& file : files) file.Finish();

  // Files cannot be renamed all at once, so the old model's companions go before it does.
  for (const char* name : {kHoldoutFile, kPredictionsFile}) {
    if (tables.contains(name) || IsTableOfEarlierRun(folder_ / name)) RemoveResult(folder_ / name);
  }
  RemoveResult(folder_ / kRunReportFile);
  RemoveResult(folder_ / kHistoryFile);
  for (AtomicFile& file : files) file.Commit();
  RemoveResult(folder_ / kCheckpointFile);
}

bool RunFolder::Holds(std::string_view name) const {
  std::error_code ignored;
  return fs::exists(folder_ / name, ignored);
}

void RunFolder::CheckSettings(const formats::RunRecord& record) const {
  std::vector<std::string> differences;
  const RunSettings stored = WithLaterSettings(record.settings);
  for (const auto& [name, value] : settings_) {
    const std::string old = stored.contains(name) ? stored.at(name) : kUnsetSetting;
    if (!name.starts_with("--") && old == kUnsetSetting) continue;
    if (old == value) continue;
    differences.push_back(name.starts_with("--") ? fmt::format("{} was {} and is now {}", name,
                                                               Printable(old), Printable(value))
                                                 : fmt::format("the {} differ", name));
  }
  if (differences.empty()) return;
  throw Error(fmt::format("it is of another run: {}.", fmt::join(differences, "; ")),
              "Give the same data and flags as before, or leave out --resume to train anew.",
              "resume");
}

std::optional<UnfinishedRun> FindUnfinishedRun(const fs::path& folder,
                                               const TrainingOptions& given) {
  try {
    const std::string bytes = formats::ReadStoredBytes(folder / kCheckpointFile);
    const formats::RunRecord record = formats::CheckpointReader(bytes).record();
    return UnfinishedRun{WithDefaultsOfRun(given, WithLaterSettings(record.settings)),
                         record.columns};
  } catch (const Error&) {
    return std::nullopt;  // Resume will say what is wrong.
  }
}

}  // namespace neural::workflows
