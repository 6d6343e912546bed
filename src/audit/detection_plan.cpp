#include "audit/detection_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "audit/rate_monitor.h"
#include "neural/core/error.h"
#include "neural/core/random.h"

namespace neural::metrics {
namespace {

constexpr size_t kSimulatedFalls = 400;
constexpr double kErrorsBetweenLooks = 0.2;
constexpr int kMostLooks = 20'000;
constexpr int64_t kNeverNoticed = std::numeric_limits<int64_t>::max();

// The checked rows until the evidence reaches `alarm`, when each is wrong with chance `error_rate`.
int64_t SimulateFall(RateMonitor monitor, double error_rate, double alarm, Random random) {
  const auto rows_to_next_error = [&] {
    return 1 + std::floor(std::log1p(-random.Uniform()) / std::log1p(-error_rate));
  };
  const auto step =
      static_cast<int64_t>(std::min(1e12, std::ceil(kErrorsBetweenLooks / error_rate)));
  double next_error = rows_to_next_error();
  for (int64_t rows = step; rows <= step * kMostLooks; rows += step) {
    int64_t errors = 0;
    for (; next_error <= static_cast<double>(rows); ++errors) next_error += rows_to_next_error();
    if (monitor.Add(step, errors) >= alarm) return rows;
  }
  return kNeverNoticed;
}

// By the log or, where that has no such row, by the rows that certified the policy.
double DecidedShareOf(const PromiseAudit& one, const Audit& audit) {
  if (one.promise.side == Side::kAll) return one.promise.slice_share;
  if (one.standing.decided > 0) return Ratio(one.standing.decided, audit.rows);
  if (one.promise.certified_decided == 0) return kUndefined;
  return one.promise.slice_share * Ratio(one.promise.certified_decided, one.promise.certified_rows);
}

// Of the promises on one side, all of which have the same target, plans for the one with the fewest
// rows. The checked rows that a fall takes differ far less between them.
std::optional<DetectionPlan> PlanForSide(const Audit& audit, Side side, double precision) {
  std::optional<DetectionPlan> plan;
  for (size_t index = 0; index < audit.promises.size(); ++index) {
    const PromiseAudit& one = audit.promises[index];
    if (one.promise.side != side || one.promise.target <= precision) continue;
    const double share = DecidedShareOf(one, audit);
    if (!plan || share < plan->decided_share) {
      plan = {.precision = precision, .promise = index, .decided_share = share};
    }
  }
  if (!plan) return plan;

  const PromiseAudit& slowest = audit.promises[plan->promise];
  const RateMonitor start(1 - slowest.promise.target,
                          slowest.standing.checked + slowest.standing.awaited);
  std::vector<int64_t> delays(kSimulatedFalls);
  for (size_t fall = 0; fall < delays.size(); ++fall) {
    delays[fall] = SimulateFall(start, 1 - precision, audit.alarm_evidence, Random(1, fall));
  }
  std::ranges::sort(delays);
  const auto noticed = [](int64_t delay) {
    return delay == kNeverNoticed ? std::nullopt : std::optional(delay);
  };
  plan->checked_rows = noticed(delays[kSimulatedFalls / 2]);
  plan->checked_rows_at_most = noticed(delays[kSimulatedFalls * 9 / 10]);
  return plan;
}

}  // namespace

void RequireFall(const std::vector<WatchedPromise>& promises, double precision) {
  const double highest = std::ranges::max(promises, {}, &WatchedPromise::target).target;
  if (precision < highest) return;
  throw Error(
      fmt::format("--detect {} is no fall, since the policy promises {}.", precision, highest),
      "Give a precision below the promise.", "detect");
}

DetectionPlan PlanDetection(const Audit& audit, const AuditOptions& options) {
  std::vector<DetectionPlan> plans;
  for (const Side side : {Side::kAccepted, Side::kRejected, Side::kAll}) {
    if (const auto plan = PlanForSide(audit, side, *options.detect)) plans.push_back(*plan);
  }
  DetectionPlan slowest = std::ranges::max(plans, {}, [](const DetectionPlan& plan) {
    return plan.checked_rows ? plan.RowsAt(1) : std::numeric_limits<double>::infinity();
  });
  slowest.within = options.within.value_or(audit.rows);
  return slowest;
}

}  // namespace neural::metrics
