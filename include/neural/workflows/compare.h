#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "neural/io/prediction_reader.h"
#include "neural/metrics/comparison.h"
#include "neural/report/gate.h"

namespace neural::workflows {

// All that `neural compare` is told.
struct ComparisonJob {
  std::string path_a;
  std::string path_b;
  io::InputOptions input;                 // For both files.
  metrics::ComparisonOptions comparison;  // `positive` and `bounded` apply to the reading too.
  std::optional<std::string> report;      // Where to write the HTML page,
  std::string title;                      // which is otherwise headed by the files' names.
  std::vector<std::string> gates;         // Each as report::Gate reads it.
  bool overwrite = false;                 // `report` may replace a file of another kind.
};

struct ComparisonResult {
  metrics::Comparison comparison;
  std::vector<report::Gate::Verdict> verdicts;  // One a gate.

  bool gates_hold() const { return std::ranges::all_of(verdicts, &report::Gate::Verdict::holds); }
};

// Compares the files, checks the gates and writes the page. A gate that fails is a normal answer;
// one that names no figure is an Error, and nothing is then written.
ComparisonResult CompareAndCheck(const ComparisonJob& job, ThreadPool& pool,
                                 const Progress& progress = {});

}  // namespace neural::workflows
