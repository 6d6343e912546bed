#pragma once

#include <cstdint>
#include <functional>

#include "neural/policy/decide.h"
#include "neural/workflows/row_reader.h"

namespace neural::workflows {

using LogConsumer = std::function<void(const PredictionBatch&, const policy::Decisions&)>;

struct LogFacts {
  int64_t skipped_rows = 0;
  // It is of a model with no threshold, and the decisions are those that the policy would have
  // made.
  bool accepts_every_row = false;
};

// Reads what `apply`, `predict` or a policy's SQL wrote, or a model's own predictions, with labels
// for any of the rows. Each row is decided again, to find its rule and to see that this is the
// policy's log: throws Error where it holds another decision. The batches keep the columns that
// `input` asks for, and those of log_format.h.
LogFacts ReadLog(const policy::Policy& policy, const RowReader& read, const io::InputOptions& input,
                 const LogConsumer& consume, ThreadPool& pool);

}  // namespace neural::workflows
