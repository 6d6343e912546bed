#pragma once

#include <map>
#include <string>

#include "neural/workflows/train.h"
#include "report/json/json.h"

namespace neural::workflows {

// The options that shape the model, which must have their defaults, as `train --json` gives them.
report::Json TrainingOptionsJson(const TrainingOptions& options);

// What a checkpoint holds of a run's options: by flag, each as it would be typed. A name without
// dashes, such as "training data", has a hash.
using RunSettings = std::map<std::string, std::string>;
inline constexpr const char* kUnsetSetting = "unset";

// `options` must have their defaults.
RunSettings SettingsOf(const TrainingOptions& options);

// A checkpoint's settings, with those added that the release which wrote it did not have.
RunSettings WithLaterSettings(RunSettings stored);

// Gives each unset option the value that a run began with, whatever the default is today. The
// settings are those of WithLaterSettings. Throws Error for one that cannot be read.
TrainingOptions WithDefaultsOfRun(TrainingOptions options, const RunSettings& settings);

}  // namespace neural::workflows
