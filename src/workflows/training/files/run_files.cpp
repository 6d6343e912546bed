#include "workflows/training/files/run_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/hash.h"
#include "core/os/input_file.h"
#include "report/json/json.h"
#include "workflows/output/output_guard.h"
#include "workflows/probability_csv.h"

namespace neural::workflows {
namespace {

// Null unless it is the history of a run.
report::Json ReadRunHistory(const std::string& path) {
  if (!HoldsContent(path) || !ReadFileStart(path, 64).starts_with('{')) return {};
  report::Json history = report::Json::parse(ReadFileStart(path), nullptr, false);
  const bool is_ours = history.contains("format_version") && history.contains("kept_epoch") &&
                       history.contains("holdout") && history.contains("test");
  return is_ours ? history : report::Json();
}

std::string ObjectionToHistory(const std::string& path) {
  return ReadRunHistory(path).is_null() ? "is not the history of a run" : "";
}

std::string ObjectionToRunTable(const std::string& path) {
  return IsTableOfEarlierRun(path) ? "" : "was not written by a run, or has been changed since";
}

// Only its header is looked at, so that a checkpoint that was cut short can be replaced.
std::string ObjectionToCheckpoint(const std::string& path) {
  constexpr size_t kLongestHeader = 1'000'000;
  const bool is_ours =
      ReadFileStart(path, kLongestHeader).find("\"neural-checkpoint\"") != std::string::npos;
  return is_ours ? "" : "is not a checkpoint of neural";
}

// A history without checksums still tells the header and the number of rows.
bool FitsEvaluation(std::string_view csv, const report::Json& evaluation) {
  try {
    const auto classes = evaluation.at("classes").get<std::vector<std::string>>();
    const std::string header = "label" + ProbabilityHeadings(classes) + "\n";
    return csv.starts_with(header) &&
           std::ranges::count(csv, '\n') == evaluation.at("rows").get<int64_t>() + 1;
  } catch (const report::Json::exception&) {
    return false;
  }
}

}  // namespace

void CheckRunFiles(const TrainingFiles& files, ResultTables writes) {
  std::vector<std::string> inputs = files.data;
  for (const auto& path : {files.test, files.labels_file, files.test_labels_file}) {
    inputs.push_back(path.value_or(""));
  }
  OutputGuard guard(inputs, files.overwrite);
  const auto check = [&](const char* name, const OutputKind& kind) {
    guard.Check(std::filesystem::path(files.out) / name, kind);
  };
  check(kModelFile, kModelOutput);
  check(kHistoryFile, {"JSON", ".json", ObjectionToHistory});
  if (writes.holdout) check(kHoldoutFile, {"CSV", ".csv", ObjectionToRunTable});
  if (writes.predictions) check(kPredictionsFile, {"CSV", ".csv", ObjectionToRunTable});
  check(kRunReportFile, kTrainingReport);
  check(kCheckpointFile, {"safetensors", ".safetensors", ObjectionToCheckpoint});
}

bool IsTableOfEarlierRun(const std::filesystem::path& path) {
  const report::Json history = ReadRunHistory(path.parent_path() / kHistoryFile);
  if (history.is_null() || !HoldsContent(path)) return false;
  const std::string name = path.filename();
  if (!history.contains("checksums")) {
    return FitsEvaluation(ReadFileStart(path), history[name == kHoldoutFile ? "holdout" : "test"]);
  }
  const report::Json& checksums = history["checksums"];
  return checksums.contains(name) && checksums[name] == ChecksumOfTable(ReadFileStart(path));
}

std::string ChecksumOfTable(std::string_view csv) { return fmt::format("{:016x}", HashBytes(csv)); }

}  // namespace neural::workflows
