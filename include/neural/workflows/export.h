#pragma once

#include <optional>
#include <string>

#include "neural/policy/sql.h"

namespace neural::workflows {

// All that `neural export` is told.
struct ExportJob {
  std::string model;                     // For SQL, it may be a policy file.
  std::string onnx;                      // Where to write the model,
  std::optional<policy::SqlEngine> sql;  // or for which engine to spell the policy.
  policy::SqlOptions query;
  bool overwrite = false;  // It may replace a file of another kind.
};

struct ExportResult {
  std::string onnx;
  std::optional<policy::Policy> policy;  // That the graph or the query applies.
  std::string sql;
};

ExportResult Export(const ExportJob& job);

// In a sentence or two, and as the document of `neural export --json`.
std::string ToText(const ExportResult& result);
std::string ToJson(const ExportResult& result);

}  // namespace neural::workflows
