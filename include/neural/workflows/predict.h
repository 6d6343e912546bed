#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "neural/core/progress.h"
#include "neural/core/thread_pool.h"
#include "neural/io/input_options.h"
#include "neural/nn/classifier.h"
#include "neural/workflows/apply.h"

namespace neural::workflows {

// The arguments of `neural predict` that say what to read.
struct DataFiles {
  std::vector<std::string> data;           // Tables, NumPy arrays, folders or "-", read as one.
  std::optional<std::string> label;        // The column of the labels, if not named as in training,
  std::optional<std::string> labels_file;  // or their file.
  io::InputOptions reading;
  std::vector<std::string> keep;  // Columns to write as they came, after that of reading.id.
  ReviewOptions review;
};

struct PredictionCounts {
  std::optional<policy::Policy> policy;  // That was applied.
  int64_t accepted_with_label = 0;
  int64_t accepted_and_right = 0;
  DecisionCounts decided;
};

// Streams the rows through the classifier, in memory that does not grow with a table or an array,
// and hands the CSV text of `neural predict` to `write`, in whole rows. Throws Error, with the
// line, for missing columns and bad values.
PredictionCounts PredictFile(const nn::Classifier& classifier, const DataFiles& files,
                             const std::function<void(std::string_view)>& write, ThreadPool& pool,
                             const Progress& progress = {});

// In a sentence or two, and as the document of `neural predict --json`.
std::string ToText(const PredictionCounts& counts);
std::string ToJson(const PredictionCounts& counts);

}  // namespace neural::workflows
