#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "neural/workflows/train.h"

// The files in the folder of --out, and which of those that are there may be replaced.
namespace neural::workflows {

inline constexpr const char* kModelFile = "model.safetensors";
inline constexpr const char* kCheckpointFile = "checkpoint.safetensors";
inline constexpr const char* kHistoryFile = "history.json";
inline constexpr const char* kRunReportFile = "report.html";
inline constexpr const char* kHoldoutFile = "holdout.csv";
inline constexpr const char* kPredictionsFile = "predictions.csv";

// Which of the two CSV files a run will write.
struct ResultTables {
  bool holdout = false;
  bool predictions = false;
};

// Throws Error if the run would replace an input. Without --overwrite, it also does for a model
// that holds a policy, and for a file that is not as a run wrote it.
void CheckRunFiles(const TrainingFiles& files, ResultTables writes);

// Whether this holdout.csv or predictions.csv is as the run that history.json tells of wrote it.
bool IsTableOfEarlierRun(const std::filesystem::path& path);

// As history.json records it for those two.
std::string ChecksumOfTable(std::string_view csv);

}  // namespace neural::workflows
