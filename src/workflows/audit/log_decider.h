#pragma once

#include <optional>
#include <string>

#include "neural/policy/decide.h"

namespace neural::workflows {

// Who wrote a log's rows, as its columns show.
enum class LogWriter {
  kModel,    // The scores alone.
  kPredict,  // The scores, and `accepted`.
  kApply,    // No scores but the `confidence`, and the `decision`.
};

// The policy that decides what `apply` wrote as `policy` decided the scores behind it.
policy::Policy PolicyForApplied(policy::Policy policy);

// Decides the rows of a log again, to find their rules and to see that it is this policy's log.
class LogDecider {
 public:
  LogDecider(const policy::Policy& policy, LogWriter writer);

  // The one that fits the log's columns.
  const policy::Policy& policy() const { return decider_.policy(); }

  // Throws Error where the log holds another decision.
  policy::Decisions Decide(const PredictionBatch& batch, ThreadPool& pool);

  // For a log of `predict` that accepts every row, although the policy does not.
  std::optional<std::string> Warning() const;

 private:
  void CheckAccepted(const TextColumn& logged, const PredictionBatch& batch,
                     const policy::Decisions& decisions);
  void AdoptDecisions(const TextColumn& logged, const PredictionBatch& batch,
                      policy::Decisions& decisions) const;

  policy::Decider decider_;
  LogWriter writer_;
  std::optional<std::string> first_difference_;  // From the column `accepted`.
  bool accepts_all_ = true;
};

}  // namespace neural::workflows
