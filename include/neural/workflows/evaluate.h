#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "neural/core/progress.h"
#include "neural/io/prediction_reader.h"
#include "neural/metrics/evaluator.h"
#include "neural/report/gate.h"

namespace neural::workflows {

// All that `neural eval` is told.
struct EvaluationJob {
  std::vector<std::string> paths;
  io::InputOptions input;
  metrics::EvaluationOptions evaluation;  // Its `positive` and `bounded` apply to the reading too.
  std::vector<std::string> gates;         // Each as report::Gate reads it.
  std::optional<std::string> curve;       // Where to write the CSV of the curve,
  std::optional<std::string> plot;        // its SVG,
  std::optional<std::string> report;      // and the HTML page,
  std::string title;                      // which is otherwise headed by the files' names.
  bool overwrite = false;                 // These may replace files of another kind.
};

struct EvaluationResult {
  metrics::Evaluation evaluation;
  std::vector<report::Gate::Verdict> verdicts;  // One a gate.

  bool gates_hold() const { return std::ranges::all_of(verdicts, &report::Gate::Verdict::holds); }
};

// Streams the files through an Evaluator, checks the gates and writes the outputs. A gate that
// fails is a normal answer; one that names no figure is an Error, and nothing is then written.
EvaluationResult Evaluate(const EvaluationJob& job, ThreadPool& pool,
                          const Progress& progress = {});

}  // namespace neural::workflows
