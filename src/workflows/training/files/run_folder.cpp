#include "workflows/training/files/run_folder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>
#include <fstream>
#include <sstream>
#include <utility>
#include <vector>

#include "core/keep_inputs.h"
#include "core/os/atomic_file.h"
#include "core/text.h"
#include "model/file/stored_file.h"
#include "neural/core/error.h"
#include "neural/formats/model_file.h"
#include "neural/nn/simd.h"
#include "report/json/json.h"
#include "workflows/probability_csv.h"
#include "workflows/training/plan/settings.h"

namespace neural::workflows {
namespace {

namespace fs = std::filesystem;

constexpr const char* kModelFile = "model.safetensors";
constexpr const char* kCheckpointFile = "checkpoint.safetensors";
constexpr const char* kHistoryFile = "history.json";
constexpr const char* kReportFile = "report.html";

fs::path MakeRunFolder(const std::string& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  if (failure) {
    throw Error(fmt::format("{}: cannot make the folder: {}.", Printable(path), failure.message()),
                "Choose another with --out.");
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

RunFolder::RunFolder(const TrainingFiles& files, std::map<std::string, std::string> settings)
    : folder_(MakeRunFolder(files.out)), lock_(folder_), settings_(std::move(settings)) {
  if (!lock_.TryLock()) {
    throw Error(Printable(folder_.string()) + ": another run is training into this folder.",
                "Wait for it, or choose another with --out.");
  }
  RemovePartialFiles(folder_);
  // What would fail after the last epoch should fail now.
  std::vector<std::string> inputs = files.data;
  inputs.insert(inputs.end(), {files.test.value_or(""), files.labels_file.value_or(""),
                               files.test_labels_file.value_or("")});
  for (const char* name : {kModelFile, kHoldout, kPredictions, kHistoryFile, kReportFile}) {
    RefuseToReplace(PathOf(name), inputs);
    const AtomicFile discarded(PathOf(name));
  }
}

void RunFolder::Resume(TrainingRun& run, const Progress& progress) {
  const std::string folder = Printable(folder_.string());
  if (!Holds(kCheckpointFile)) {
    if (Holds(kModelFile)) {
      throw Error(folder + ": there is no checkpoint to resume, only a finished run.",
                  "Leave out --resume to train anew and replace it.");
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
  next_checkpoint_ = start + 50 * (Clock::now() - start);
}

void RunFolder::DiscardCheckpoint() const {
  if (wrote_checkpoint_) RemoveResult(folder_ / kCheckpointFile);
}

void RunFolder::Publish(const FinishedRun& run, std::string_view report_html) const {
  std::deque<AtomicFile> files;
  files.emplace_back(PathOf(kModelFile)).Write(formats::SerializeModel(run.result.classifier));
  files.emplace_back(PathOf(kHistoryFile)).Write(ToJson(run.result));
  if (run.result.holdout) WriteLabelledCsv(run.holdout, files.emplace_back(PathOf(kHoldout)));
  if (run.result.test) WriteLabelledCsv(run.test, files.emplace_back(PathOf(kPredictions)));
  files.emplace_back(PathOf(kReportFile)).Write(report_html);
  for (AtomicFile& file : files) file.Finish();

  // Files cannot be renamed all at once, so the old model's companions go before it does.
  RemoveEarlierResults();
  for (AtomicFile& file : files) file.Commit();
  RemoveResult(folder_ / kCheckpointFile);
}

// Removes only what an earlier run wrote. A holdout.csv is the user's own file if the folder has no
// model, or if history.json records no holdout.
void RunFolder::RemoveEarlierResults() const {
  if (!Holds(kModelFile)) return;
  std::ostringstream text;
  text << std::ifstream(PathOf(kHistoryFile)).rdbuf();
  const auto history = report::Json::parse(text.str(), nullptr, false);
  for (const auto& [key, name] : {std::pair("holdout", kHoldout), {"test", kPredictions}}) {
    if (!history.contains(key) || !history[key].is_null()) RemoveResult(folder_ / name);
  }
  RemoveResult(folder_ / kReportFile);
  RemoveResult(folder_ / kHistoryFile);
}

bool RunFolder::Holds(std::string_view name) const {
  std::error_code ignored;
  return fs::exists(folder_ / name, ignored);
}

void RunFolder::CheckSettings(const formats::RunRecord& record) const {
  std::vector<std::string> differences;
  for (const auto& [name, value] : settings_) {
    const std::string old = SettingOf(record.settings, name);
    if (old == value) continue;
    differences.push_back(name.starts_with("--")
                              ? fmt::format("{} was {} and is now {}", name, Printable(old), value)
                              : fmt::format("the {} differ", name));
  }
  if (differences.empty()) return;
  throw Error(fmt::format("it is of another run: {}.", fmt::join(differences, "; ")),
              "Give the same data and flags as before, or leave out --resume to train anew.");
}

data::ColumnRules ColumnRulesOfRun(const fs::path& folder) {
  try {
    const std::string bytes = formats::ReadStoredBytes(folder / kCheckpointFile);
    return formats::CheckpointReader(bytes).record().columns;
  } catch (const Error&) {
    return {};  // Resume will say what is wrong.
  }
}

}  // namespace neural::workflows
