#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "neural/policy/decide.h"
#include "neural/workflows/apply.h"
#include "neural/workflows/row_reader.h"
#include "policy/audit_sample.h"

namespace neural::workflows {

// Some rows with all that was decided about them. Valid while it is handed on.
struct DecidedBatch {
  const policy::Policy& policy;
  const ReviewOptions& review;
  const PredictionBatch& rows;
  policy::Decisions decisions;
  policy::AuditMarks marks;     // Empty without ReviewOptions::audit.
  std::string_view decided_at;  // When the run began, in UTC.
};

using DecidedConsumer = std::function<void(const DecidedBatch&)>;

// The one loop that applies a policy. It decides, marks and counts scored rows, wherever they come
// from, and hands every one of them on, in order.
class Deciding {
 public:
  // Throws Error where the options do not fit the policy.
  Deciding(policy::Policy policy, ReviewOptions review, DecidedConsumer consume);

  const policy::Policy& policy() const { return decider_.policy(); }

  // The column that the batches must keep so that their rows can be marked, if any.
  const std::optional<std::string>& group() const { return review_.group; }

  void Add(const PredictionBatch& batch, ThreadPool& pool);

  // If no rows came, it hands on an empty batch with these columns, so that there is a header.
  DecisionCounts Finish(const std::optional<std::string>& id, std::span<const std::string> kept,
                        ThreadPool& pool);

 private:
  void Decide(const PredictionBatch& batch, ThreadPool& pool);
  void Count(const DecidedBatch& decided);

  policy::Decider decider_;
  ReviewOptions review_;
  DecidedConsumer consume_;
  std::string decided_at_;
  std::optional<policy::AuditSample> sample_;
  policy::CoverageCheck coverage_;
  Predictions waiting_;  // With groups, rows wait here for the rest of their group.
  DecisionCounts counts_;
};

// Reads any model's predictions, and runs them through that loop. `job.paths` is not read.
DecisionCounts DecideRows(const policy::Policy& policy, const RowReader& read, const ApplyJob& job,
                          const DecidedConsumer& consume, ThreadPool& pool);

}  // namespace neural::workflows
