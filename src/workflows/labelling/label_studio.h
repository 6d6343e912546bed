#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "neural/workflows/labelling.h"

// The files of Label Studio. It gives each task an id of its own, so ours goes among the data.
namespace neural::workflows {

// A file to import, without the model's answers.
std::string LabelStudioTasks(std::span<const ShownRow> rows);

// The answers in a JSON or JSON-MIN export of such tasks; nothing for any other file.
std::optional<std::vector<LabelAnswer>> ReadLabelStudioExport(const std::string& path);

inline constexpr const char* kTaskIdKey = "neural_id";

}  // namespace neural::workflows
