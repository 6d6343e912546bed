#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "neural/io/prediction_reader.h"
#include "neural/policy/policy.h"

namespace neural::workflows {

// The columns that help a reviewer, in the output of `neural apply` and `neural predict`.
struct ReviewOptions {
  size_t shortlist = 1;         // How many of the best classes to list.
  std::optional<double> audit;  // The share to mark for checking, of the rows decided unseen.
  uint64_t seed = 0;            // Picks those rows.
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
  int64_t without_rule = 0;       // Of a slice or class that the policy has never seen.
  std::optional<int64_t> marked;  // For checking.
  int64_t skipped_rows = 0;

  // With a rule for each tag, how many there are. A row then has a decision for each, and those are
  // what is counted as accepted, rejected and reviewed.
  int64_t tags = 0;

  int64_t decisions() const { return rows * (tags > 0 ? tags : 1); }
  int64_t reviewed() const { return decisions() - accepted - rejected; }
};

// Reads a policy file, or the policy of a model file. Throws Error for a model with no threshold.
policy::Policy LoadPolicyOrModel(const std::string& path);

// Streams the predictions through the policy, in memory that does not grow with them, and hands the
// CSV text of `neural apply` to `write`, in whole rows. Throws Error for other classes or another
// kind of score than the policy's, and for a missing column.
DecisionCounts Apply(const policy::Policy& policy, const ApplyJob& job,
                     const std::function<void(std::string_view)>& write, ThreadPool& pool,
                     const Progress& progress = {});

// In a sentence or two, and as the document of `neural apply --json`.
std::string ToText(const DecisionCounts& counts);
std::string ToJson(const DecisionCounts& counts);

}  // namespace neural::workflows
