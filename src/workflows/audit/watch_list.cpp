#include "workflows/audit/watch_list.h"

#include <fmt/format.h>

#include "neural/core/error.h"

namespace neural::workflows {
namespace {

constexpr const char* kCertifyTestable =
    "Only a promise of --precision or --npv can be audited: certify one with neural threshold.";

const char* WhyUntestable(const policy::Promise& promise) {
  if (promise.recall) {
    return "promises a recall, which accepted rows cannot test: it turns on the positive rows that "
           "were not accepted";
  }
  if (promise.goal == "best_f1") return "was chosen for the best F1, and promises nothing to test";
  if (promise.goal == "cost") return "was chosen for the least cost, and promises nothing to test";
  if (promise.coverage) return "was chosen for a coverage, and promises nothing about its answers";
  return "has a threshold but no promise to test";
}

void RequireTestable(const policy::Policy& policy) {
  const policy::Promise& promise = policy.promise;
  if (!promise.precision && !promise.npv && !promise.accuracy) {
    throw Error(fmt::format("The policy {}.", WhyUntestable(promise)), kCertifyTestable,
                "precision");
  }
  if (promise.precision == 1.0 || promise.npv == 1.0 || promise.accuracy == 1.0) {
    throw Error("The policy aims at 100%, so there is nothing to weigh: any wrong row breaks it.",
                "Certify a target below 1, such as 0.999.");
  }
  if (!policy.plain_sample && !promise.group) {
    throw Error("The policy was chosen on weighted rows, and an audit counts every row alike.",
                "Certify it without weights.");
  }
  if (policy.split == policy::Split::kTag) {
    throw Error("The policy decides several tags a row, and an audit follows one decision a row.",
                "Certify and audit each tag that matters by itself, with its --label and --scores.",
                "label");
  }
}

std::vector<std::string> UnwatchedWarnings(const policy::Promise& promise) {
  std::vector<std::string> warnings;
  if (!promise.level) {
    warnings.emplace_back(
        "The policy's target was never guaranteed, so an alarm need not mean that anything has "
        "changed.");
  }
  if (promise.recall) {
    warnings.emplace_back("Only the accepted rows are watched: decided rows cannot test a recall.");
  }
  return warnings;
}

}  // namespace

WatchList::WatchList(const policy::Policy& policy) : warnings(UnwatchedWarnings(policy.promise)) {
  RequireTestable(policy);
  if (!policy.plain_sample) {
    warnings.emplace_back(
        "Coverage is not watched, since the policy counted only one row of each group.");
  }
  int64_t all_rows = 0;
  for (const policy::Rule& rule : policy.rules) all_rows += rule.rows;
  for (const policy::Rule& rule : policy.rules) {
    const auto watch = [&](metrics::Side side, double target, int64_t decided) {
      promises.push_back({.side = side,
                          .target = target,
                          .certified_rows = rule.rows,
                          .certified_decided = decided,
                          .slice_share = metrics::Ratio(rule.rows, all_rows)});
      if (policy.split != policy::Split::kNone) promises.back().slice = rule.name;
      return static_cast<int32_t>(promises.size() - 1);
    };
    auto& [accepted, rejected] = of_rule.emplace_back(std::array{-1, -1});
    if (policy.promise.precision && rule.accept_from) {
      accepted = watch(metrics::Side::kAccepted, *policy.promise.precision, rule.accepted);
    }
    if (policy.promise.accuracy) {
      accepted = watch(metrics::Side::kAll, *policy.promise.accuracy, rule.accepted);
    }
    if (policy.promise.npv && rule.can_reject()) {
      rejected = watch(metrics::Side::kRejected, *policy.promise.npv, rule.rejected);
    }
  }
  if (promises.empty()) {
    throw Error(
        "The policy has no threshold, so it sends every row to review and promises nothing.",
        kCertifyTestable, "precision");
  }
}

}  // namespace neural::workflows
