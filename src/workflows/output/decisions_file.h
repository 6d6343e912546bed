#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/os/atomic_file.h"
#include "workflows/output/output_guard.h"

namespace neural::workflows {

// The file of `apply --out` and `predict --out`. It replaces only earlier decisions. Whether a
// column of those was added by someone shows by comparing them with the first rows written.
class DecisionsFile {
 public:
  DecisionsFile(std::string path, OutputGuard guard);

  // Takes CSV, which begins with its header. Both throw Error where the guard objects.
  void Write(std::string_view csv);
  void Commit();

 private:
  void CompareWithEarlier();

  std::string path_;
  OutputGuard guard_;
  std::optional<std::string> start_;  // The first rows, until they have been compared.
  std::optional<AtomicFile> file_;
};

}  // namespace neural::workflows
