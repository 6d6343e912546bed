#pragma once

#include <optional>
#include <string>

#include "neural/policy/policy.h"

namespace neural::workflows {

// All that `neural export` is told.
struct ExportJob {
  std::string model;
  std::string onnx;        // Where to write.
  bool overwrite = false;  // It may replace a file of another kind.
};

struct ExportResult {
  std::string onnx;
  std::optional<policy::Policy> policy;  // That the graph applies.
};

ExportResult Export(const ExportJob& job);

// In a sentence or two, and as the document of `neural export --json`.
std::string ToText(const ExportResult& result);
std::string ToJson(const ExportResult& result);

}  // namespace neural::workflows
