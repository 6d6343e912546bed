#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "neural/io/prediction_reader.h"
#include "neural/policy/audit_shares.h"
#include "neural/policy/coverage_check.h"
#include "neural/policy/policy.h"

namespace neural::workflows {

// What `neural apply` and `neural predict` add for those who review and check the decisions.
struct ReviewOptions {
  size_t shortlist = 1;                      // How many of the best classes to list.
  std::optional<policy::AuditShares> audit;  // To mark for checking, of the rows decided unseen.
  // Picks those rows. Unset, it is 0 for rows with an id, and new in each run for others.
  std::optional<uint64_t> seed;
  std::optional<std::string> group;  // The column of the policy's groups, if newly named.
  bool coverage_check = true;
};

// All that `neural apply` is told, but for the policy.
struct ApplyJob {
  std::vector<std::string> paths;
  // The policy knows its columns, classes and kind of score: what is set here takes their place.
  // The columns `id` and `keep` are written as they came.
  io::InputOptions input;
  ReviewOptions review;
};

struct DecisionCounts {
  int64_t rows = 0;
  int64_t accepted = 0;
  int64_t rejected = 0;
  int64_t deferred = 0;
  // Why some were neither accepted nor rejected.
  int64_t without_rule = 0;  // They are of a slice or class that the policy has never seen.
  int64_t unusual = 0;       // The gate held them back.
  int64_t skipped_rows = 0;  // They have no score.
  // Where the rows say which are unusual and the policy has no gate, how many are.
  std::optional<int64_t> unusual_without_gate;
  std::optional<int64_t> marked;  // For checking.
  std::optional<policy::CoverageChange> coverage_change;

  // With a rule for each tag, how many there are. A row then has a decision for each, and those are
  // what is counted as accepted, rejected and reviewed.
  int64_t tags = 0;

  int64_t decisions() const { return rows * (tags > 0 ? tags : 1); }
  int64_t reviewed() const { return decisions() - accepted - rejected - deferred; }
};

// Reads a policy file, or the policy of a model file. Throws Error for a model with no threshold.
policy::Policy LoadPolicyOrModel(const std::string& path);

// Streams the predictions through the policy, in memory that does not grow with them, and hands the
// CSV text of `neural apply` to `write`, one row for each that is read. Throws Error for other
// classes or another kind of score than the policy's, and for a missing column.
DecisionCounts Apply(const policy::Policy& policy, const ApplyJob& job,
                     const std::function<void(std::string_view)>& write, ThreadPool& pool,
                     const Progress& progress = {});

// What the caller should hear of even if it does not show the counts. One line each.
std::vector<std::string> WarningsOf(const DecisionCounts& counts);

// In a sentence or two, and as the document of `neural apply --json`.
std::string ToText(const DecisionCounts& counts);
std::string ToJson(const DecisionCounts& counts);

}  // namespace neural::workflows
