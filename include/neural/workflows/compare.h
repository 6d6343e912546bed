#pragma once

#include <optional>
#include <string>

#include "neural/io/prediction_reader.h"
#include "neural/metrics/comparison.h"

namespace neural::workflows {

// All that `neural compare` is told.
struct ComparisonJob {
  std::string path_a;
  std::string path_b;
  io::InputOptions input;                 // For both files.
  metrics::ComparisonOptions comparison;  // `positive` and `bounded` apply to the reading too.
  std::optional<std::string> report;      // Where to write the HTML page.
};

metrics::Comparison Compare(const ComparisonJob& job, ThreadPool& pool,
                            const Progress& progress = {});

}  // namespace neural::workflows
