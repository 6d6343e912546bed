#pragma once

#include <map>
#include <string>

#include "neural/workflows/train.h"
#include "report/json/json.h"

namespace neural::workflows {

// The options that shape the model, which must have their defaults, as `train --json` gives them.
report::Json TrainingOptionsJson(const TrainingOptions& options);

// The same by flag, each as it would be typed. A checkpoint holds these.
std::map<std::string, std::string> SettingsOf(const TrainingOptions& options);

// One of a checkpoint's settings. For a flag that is newer than the checkpoint, the value that the
// older program worked with.
std::string SettingOf(const std::map<std::string, std::string>& settings, const std::string& name);

}  // namespace neural::workflows
