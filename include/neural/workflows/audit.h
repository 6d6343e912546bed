#pragma once

#include <optional>
#include <string>
#include <vector>

#include "neural/io/prediction_reader.h"
#include "neural/metrics/audit.h"
#include "neural/policy/policy.h"
#include "neural/workflows/row_reader.h"

namespace neural::workflows {

// All that `neural audit` is told, but for the policy.
struct AuditJob {
  // The log: predictions as the policy takes them, or what `apply` or `predict`
  // wrote. It may be empty.
  std::vector<std::string> paths;
  RowReader read;  // If set, it gives the rows instead. One that nobody checked has the label -1.
  io::InputOptions input;

  // The rows of a batch are in no known order. By default each day of each file is one, and
  // they are put in order by their column `decided_at`, and then by name.
  std::optional<std::string> batch;  // Each run of equal values in this column is,
  bool in_order = false;             // or each row.

  std::optional<std::string> group;     // The column of the policy's groups, if newly named.
  std::optional<std::string> defer_to;  // The answers of the model that the policy defers to.

  metrics::AuditOptions options;
};

// Replays the log, in memory that grows only with its ids and batches. An alarm is a normal answer.
// Throws Error for a policy with no promise that decided rows can test, for weights, for an id that
// comes twice, and for a log whose decisions are not the policy's.
metrics::Audit AuditLog(const policy::Policy& policy, const AuditJob& job, ThreadPool& pool,
                        const Progress& progress = {});

}  // namespace neural::workflows
