#include "neural/metrics/audit.h"

#include <fmt/format.h>

#include <algorithm>

#include "neural/core/error.h"

namespace neural::metrics {
namespace {

template <typename Event>
const PromiseAudit* EarliestWith(const std::vector<PromiseAudit>& promises,
                                 std::optional<Event> PromiseAudit::* event) {
  const PromiseAudit* earliest = nullptr;
  for (const PromiseAudit& one : promises) {
    if (!(one.*event)) continue;
    if (earliest == nullptr || (one.*event)->at.batch < (earliest->*event)->at.batch) {
      earliest = &one;
    }
  }
  return earliest;
}

}  // namespace

void AuditOptions::Check() const {
  if (!(level > 0.5 && level < 1)) {
    throw Error(fmt::format("--level must lie between 0.5 and 1, not {}.", level),
                "At the usual 0.95, the chance of a false alarm is at most 5%.", "level");
  }
  if (detect && !(*detect > 0 && *detect < 1)) {
    throw Error(fmt::format("--detect must lie between 0 and 1, not {}.", *detect),
                "Give the precision after the fall, such as 0.97.", "detect");
  }
  if (wait < 0) throw Error(fmt::format("--wait cannot be {} batches.", wait), {}, "wait");
  if (within && !detect) {
    throw Error("--within is part of a plan, and needs --detect.", {}, "within");
  }
  if (within && *within < 1) {
    throw Error(fmt::format("--within must be at least 1 row, not {}.", *within), {}, "within");
  }
}

const PromiseAudit* Audit::first_alarm() const {
  return EarliestWith(promises, &PromiseAudit::alarm);
}

const PromiseAudit* Audit::first_coverage_warning() const {
  return EarliestWith(promises, &PromiseAudit::coverage_warning);
}

AuditVerdict Audit::verdict() const {
  if (alarm()) return AuditVerdict::kAlarm;
  return std::ranges::any_of(promises, &PromiseAudit::in_doubt) ? AuditVerdict::kCannotTell
                                                                : AuditVerdict::kNoAlarm;
}

double Audit::evidence() const {
  double strongest = 0;
  for (const PromiseAudit& one : promises) strongest = std::max(strongest, one.standing.evidence);
  return strongest;
}

}  // namespace neural::metrics
